package io.hotverbs.shell.output;

import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.admin.QueuePairInfo;
import io.hotverbs.verbs.internal.PlainText;
import java.util.List;

/** The queue pairs of a device. */
public record QueuePairs(String device, List<Entry> queuePairs) implements View {
    public record Entry(int number, QueuePairType type, QueuePairState state) {}

    public static QueuePairs of(String device, List<QueuePairInfo> pairs) {
        return new QueuePairs(
                device,
                pairs.stream()
                        .map(pair -> new Entry(pair.number(), pair.type(), pair.state()))
                        .toList());
    }

    @Override
    public String toText() {
        if (queuePairs.isEmpty()) {
            return PlainText.of(device + " has no queue pairs; --example makes one");
        }
        Table table = new Table().row("QP", "TYPE", "STATE");
        queuePairs.forEach(pair -> table.row(pair.number(), pair.type(), pair.state()));
        return table.toString();
    }
}

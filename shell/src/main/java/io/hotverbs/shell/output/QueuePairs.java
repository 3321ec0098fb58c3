package io.hotverbs.shell.output;

import io.hotverbs.shell.PlainText;
import io.hotverbs.verbs.admin.QueuePairInfo;
import java.util.List;

/** The queue pairs of a device. */
public record QueuePairs(String device, List<QueuePairInfo> queuePairs) {

    String toText() {
        if (queuePairs.isEmpty()) {
            return PlainText.of(device + " has no queue pairs; --example makes one");
        }
        Table table = new Table().row("QP", "TYPE", "STATE");
        queuePairs.forEach(pair -> table.row(
                Integer.toString(pair.number()),
                pair.type().name(),
                pair.state().name()));
        return table.toString();
    }
}

package io.hotverbs.shell.output;

import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.admin.QueuePairInfo;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@code verbs:qps} found. */
public record QueuePairList(List<Entry> pairs) implements View {
    public record Entry(
            String device,
            int number,
            QueuePairType type,
            QueuePairState state,
            @Nullable Gid peer,
            @Nullable Integer peerNumber,
            int sendDepth,
            int receiveDepth,
            Counters counters) {
        public static Entry of(String device, QueuePairInfo pair) {
            return new Entry(
                    device,
                    pair.number(),
                    pair.type(),
                    pair.state(),
                    pair.peer(),
                    pair.peerNumber(),
                    pair.capacity().sendDepth(),
                    pair.capacity().receiveDepth(),
                    new Counters(pair.counters()));
        }
    }

    @Override
    public String toText() {
        Table table = new Table()
                .row("DEVICE", "QP", "TYPE", "STATE", "PEER", "PEER QP", "SENT", "RECEIVED", "RESENT")
                .alignRight(1, 5, 6, 7, 8);
        pairs.forEach(pair -> table.row(
                pair.device(),
                pair.number(),
                pair.type(),
                pair.state(),
                Objects.toString(pair.peer(), "-"),
                Objects.toString(pair.peerNumber(), "-"),
                Units.bytes(pair.counters().of(Counter.BYTES_SENT)),
                Units.bytes(pair.counters().of(Counter.BYTES_RECEIVED)),
                Units.count(pair.counters().of(Counter.PACKETS_RESENT))));
        return pairs.isEmpty() ? "There are no queue pairs; verbs:traffic DEVICE makes some" : table.toString();
    }
}

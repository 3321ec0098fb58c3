package io.hotverbs.shell.output;

import io.hotverbs.verbs.Counter;
import java.util.List;

/** What {@code verbs:stats} found. */
public record Statistics(List<Entry> devices) implements View {
    public record Entry(String device, int queuePairs, long swaps, Counters counters) {}

    @Override
    public String toText() {
        Table table = new Table()
                .row("DEVICE", "QPS", "SWAPS", "SENT", "RECEIVED", "DROPPED", "RESENT", "TIMEOUTS", "RNR")
                .alignRight(1, 2, 3, 4, 5, 6, 7, 8);
        for (Entry entry : devices) {
            Counters counts = entry.counters();
            table.row(
                    entry.device(),
                    Units.count(entry.queuePairs()),
                    Units.count(entry.swaps()),
                    Units.bytes(counts.of(Counter.BYTES_SENT)),
                    Units.bytes(counts.of(Counter.BYTES_RECEIVED)),
                    Units.count(counts.of(Counter.PACKETS_DROPPED)),
                    Units.count(counts.of(Counter.PACKETS_RESENT)),
                    Units.count(counts.of(Counter.TIMEOUTS)),
                    Units.count(counts.of(Counter.RNR_NAKS_RECEIVED)));
        }
        return table.toString();
    }
}

package io.hotverbs.itest.simulation;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** What is to happen later on the virtual clock, in the application's first turn after it is due. */
final class Agenda {
    private record Entry(long dueNs, long serial, Runnable action) {}

    private final Queue<Entry> entries =
            new PriorityQueue<>(Comparator.comparingLong(Entry::dueNs).thenComparingLong(Entry::serial));
    private final Network network;
    private long serials;

    Agenda(Network network) {
        this.network = network;
    }

    void after(long delayNs, Runnable action) {
        entries.add(new Entry(network.nowNs() + delayNs, serials++, action));
    }

    void runWhatIsDue() {
        while (!entries.isEmpty() && entries.element().dueNs <= network.nowNs()) {
            entries.remove().action.run();
        }
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }
}

package io.hotverbs.traffic.soak;

import io.hotverbs.traffic.SoakResult;
import io.hotverbs.traffic.rig.Pauses;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** What the checks of a soak have found. One thread writes it; others may watch {@link #messages}. */
final class Tally {

    final AtomicLong messages = new AtomicLong();
    long lost;
    long duplicated;
    long reordered;
    long corrupt;

    private long bytes;

    void countMessage(long length) {
        messages.incrementAndGet();
        bytes += length;
    }

    /** The TID RDMA counts in the result are the sums over {@code devices}. */
    SoakResult result(Pauses pauses, int loadersLeaked, List<Device> devices, long seed, long startNs) {
        return new SoakResult(
                messages.get(),
                bytes,
                lost,
                duplicated,
                reordered,
                corrupt,
                pauses.count(),
                pauses.microsecondsAt(50),
                pauses.microsecondsAt(99),
                loadersLeaked,
                total(devices, Counter.TID_SEGMENTS),
                total(devices, Counter.TID_RESENDS),
                total(devices, Counter.TID_RESYNCS),
                seed,
                (System.nanoTime() - startNs) / 1e9);
    }

    private static long total(List<Device> devices, Counter counter) {
        return devices.stream()
                .distinct()
                .mapToLong(device -> device.counters().getOrDefault(counter, 0L))
                .sum();
    }
}

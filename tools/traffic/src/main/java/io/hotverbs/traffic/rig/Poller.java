package io.hotverbs.traffic.rig;

import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.QueuePair;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;

/** Polls a completion queue in a loop that turns a failed completion, an interrupt or a long silence into a failure. */
public final class Poller {
    private static final int BATCH = 32;
    private static final long LOOK_INTERVAL_NS = 100_000_000;
    private static final int EMPTY_POLLS_PER_CHECK = 1024;

    private final CompletionQueue queue;
    private final CompletionHandler checked;
    private final long patienceNs;
    private long emptyPolls;
    private long silentSinceNs;
    private LongSupplier signOfLife = () -> 0;
    private long lastSign;
    private long lookedNs;

    public Poller(CompletionQueue queue, Duration patience, CompletionHandler handler) {
        this.queue = queue;
        this.patienceNs = patience.toNanos();
        this.checked = completion -> {
            if (!completion.succeeded()) {
                throw new WorkloadException(completion.explain());
            }
            handler.onCompletion(completion);
        };
    }

    /** While this number changes, the other side counts as answering. */
    public void watch(LongSupplier number) {
        signOfLife = number;
    }

    /** Returns a sign of life for {@link #watch}, since a long message brings packets long before its completion. */
    public static LongSupplier packetsReceived(Device device, List<QueuePair> pairs) {
        return () -> device.supports(Capability.PAIR_COUNTERS)
                ? pairs.stream()
                        .mapToLong(pair -> pair.counters().getOrDefault(Counter.PACKETS_RECEIVED, 0L))
                        .sum()
                : device.counters().getOrDefault(Counter.PACKETS_RECEIVED, 0L);
    }

    public void poll() {
        if (queue.poll(BATCH, checked) > 0) {
            emptyPolls = 0;
        } else if (++emptyPolls % EMPTY_POLLS_PER_CHECK == 0) {
            onSilence();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // the other side may be waiting for this very core
    private void onSilence() {
        Waits.checkInterrupt();
        long nowNs = System.nanoTime();
        if (emptyPolls == EMPTY_POLLS_PER_CHECK) {
            silentSinceNs = lookedNs = nowNs;
        } else if (nowNs - lookedNs > LOOK_INTERVAL_NS) {
            long sign = signOfLife.getAsLong();
            silentSinceNs = sign == lastSign ? silentSinceNs : nowNs;
            lastSign = sign;
            lookedNs = nowNs;
            if (nowNs - silentSinceNs > patienceNs) {
                throw silentFor(Duration.ofNanos(patienceNs));
            }
        }
        Thread.yield();
    }

    public static WorkloadException silentFor(Duration patience) {
        return new WorkloadException("the other side has not answered for " + patience.toMillis() + " ms");
    }
}

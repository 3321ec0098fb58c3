package io.hotverbs.traffic.remote;

import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Poller;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePair;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Counts what a completion queue brings. A send's id says how many requests its completion stands for. */
public final class CompletionCounter {

    public final CompletionQueue queue;

    public long sent;
    public long received;

    private final Device device;
    private final Poller poller;
    private final List<QueuePair> pairs = new ArrayList<>();
    private CompletionHandler listener = _ -> {};

    public CompletionCounter(Context context, int capacity, Meeting meeting) {
        device = context.device();
        queue = context.createCompletionQueue(capacity);
        poller = new Poller(queue, meeting.patience(), this::onCompletion);
        poller.watch(this::packetsReceived);
    }

    /** A long message brings no completion for a while, so a pair's packets count as answers too. */
    public QueuePair watch(QueuePair pair) {
        pairs.add(pair);
        return pair;
    }

    public long packetsReceived() {
        if (!device.supports(Capability.PAIR_COUNTERS)) {
            return device.counters().getOrDefault(Counter.PACKETS_RECEIVED, 0L);
        }
        return pairs.stream()
                .mapToLong(pair -> pair.counters().getOrDefault(Counter.PACKETS_RECEIVED, 0L))
                .sum();
    }

    public void onEach(CompletionHandler handler) {
        listener = handler;
    }

    private void onCompletion(Completion completion) {
        if (completion.opcode().isReceive()) {
            received++;
        } else {
            sent += (int) completion.id();
        }
        listener.onCompletion(completion);
    }

    public void poll() {
        poller.poll();
    }

    /** A parked device takes no request. */
    public void post(BooleanSupplier attempt) {
        while (!attempt.getAsBoolean()) {
            poll();
        }
    }

    public void await(long sends, long receives) {
        while (sent < sends || received < receives) {
            poll();
        }
    }

    /** Runs a workload, and puts the peer's address before the message of its failure. */
    public static <T> T blaming(Gid peer, Supplier<T> traffic) {
        try {
            return traffic.get();
        } catch (WorkloadException failure) {
            Waits.checkInterrupt();
            throw new WorkloadException("the traffic with " + peer + " has failed: " + failure.getMessage(), failure);
        }
    }
}

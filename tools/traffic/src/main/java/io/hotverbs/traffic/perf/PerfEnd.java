package io.hotverbs.traffic.perf;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.traffic.PerfPlan;
import io.hotverbs.traffic.PerfTest;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.ControlChannel;
import io.hotverbs.traffic.rig.Editions;
import io.hotverbs.traffic.rig.HeapMeter;
import io.hotverbs.traffic.rig.Poller;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Endpoint;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One end of a measured connection, with the steps that the tests' loops are made of. */
final class PerfEnd {
    /** What an end tells the other before they connect. */
    record Hello(List<Endpoint> endpoints, RemoteRegion outgoing, RemoteRegion incoming) {}

    /** How a device has taken in data. */
    record Receipts(long bytes, long tidSegments, long bytesCopied) {
        Receipts since(Receipts earlier) {
            return new Receipts(
                    bytes - earlier.bytes, tidSegments - earlier.tidSegments, bytesCopied - earlier.bytesCopied);
        }
    }

    private static final int LATENCY_DEPTH = 64;
    private static final int RECEIVES_PER_SEND = 2;
    private static final int MAX_IN_FLIGHT = 1024;
    private static final int LEAST_IN_FLIGHT = 4;
    private static final int IN_FLIGHT_AMONG_MANY = 32;
    private static final long BYTES_IN_FLIGHT = 16 << 20;
    private static final int PATTERN_PERIOD = 251;

    /** Waits 0.01 ms for a missing receive, since the other end is always about to post one. */
    private static final QueuePairAttributes SHORT_RNR_WAIT =
            QueuePairAttributes.NONE.with(QueuePairAttribute.MIN_RNR_TIMER, 1);

    /** Messages that have arrived. */
    long received;

    /** How many of the other end's pairs have said that the run is over. */
    int stopped;

    final PerfQueuePair[] pairs;

    final HeapMeter heap;

    private final PerfTest test;
    private final Device device;
    private final long size;

    private final MemoryRegion outgoing;
    private final MemoryRegion incoming;
    private final Poller poller;

    PerfEnd(Context context, PerfPlan plan, ControlChannel other, Duration patience) {
        test = plan.test();
        size = plan.size();
        device = context.device();
        heap = new HeapMeter(context.device());
        int count = plan.load().queuePairs();
        int depth = depthFor(plan);
        ProtectionDomain domain = context.createProtectionDomain();
        CompletionQueue completions = context.createCompletionQueue(count * depth * (1 + RECEIVES_PER_SEND));
        List<QueuePair> own = Stream.generate(() -> domain.createQueuePair(
                        QueuePairSpec.reliable(completions).sendDepth(depth).receiveDepth(RECEIVES_PER_SEND * depth)))
                .limit(count)
                .toList();
        outgoing = domain.allocate(size, REMOTE_READ);
        incoming = domain.allocate(size, LOCAL_WRITE, REMOTE_WRITE, REMOTE_ATOMIC);
        for (long i = 0; i < size; i++) {
            outgoing.memory().set(JAVA_BYTE, i, (byte) (1 + i % PATTERN_PERIOD));
        }
        poller = new Poller(completions, patience, this::onCompletion);
        other.say(new Hello(own.stream().map(QueuePair::endpoint).toList(), outgoing.remote(), incoming.remote()));
        Hello peer = other.expect(Hello.class);
        var buffers = new PerfQueuePair.Buffers(outgoing, incoming, peer.outgoing(), peer.incoming());
        pairs = new PerfQueuePair[count];
        for (int i = 0; i < count; i++) {
            own.get(i).connect(peer.endpoints().get(i), SHORT_RNR_WAIT);
            pairs[i] = new PerfQueuePair(own.get(i), i, plan, buffers);
            pairs[i].postReceives();
        }
    }

    /** It is a power of two, and holds at least two batches. */
    private static int depthFor(PerfPlan plan) {
        int most = plan.test().isLatency()
                ? LATENCY_DEPTH
                : Math.max(IN_FLIGHT_AMONG_MANY, MAX_IN_FLIGHT / plan.load().queuePairs());
        return Integer.highestOneBit(Math.max(
                4 * plan.load().batch() - 1,
                Math.clamp(BYTES_IN_FLIGHT / plan.size() / plan.load().queuePairs(), LEAST_IN_FLIGHT, most)));
    }

    private void onCompletion(Completion completion) {
        PerfQueuePair pair = pairs[(int) completion.id() & ((1 << PerfQueuePair.INDEX_BITS) - 1)];
        if (!completion.opcode().isReceive()) {
            pair.completed = completion.id() >>> PerfQueuePair.INDEX_BITS;
            return;
        }
        if (completion.hasImmediate()) {
            stopped++;
        } else {
            received++;
        }
        pair.onReceived();
        // In a ping-pong, the answer goes first.
        if (test != PerfTest.SEND_LAT) {
            pair.postReceives();
        }
    }

    /** Lets a long message outlast the patience. Looking allocates, so it is not for an end that seldom sees completions. */
    void takePacketsAsSignsOfLife() {
        poller.watch(() -> device.counters().getOrDefault(Counter.PACKETS_RECEIVED, 0L));
    }

    void poll() {
        poller.poll();
    }

    /** Posts the test's operation on the first pair, polling until there is room. */
    void post(boolean signalled) {
        while (!pairs[0].tryPost(signalled)) {
            poll();
        }
    }

    /** Tells the other end that the run is over, and waits until all before that has completed. */
    void stopAndDrain() {
        for (PerfQueuePair pair : pairs) {
            while (!pair.tryStop()) {
                poll();
            }
        }
        awaitCompletion();
    }

    void awaitCompletion() {
        for (PerfQueuePair pair : pairs) {
            while (pair.completed != pair.posted) {
                poll();
            }
        }
    }

    /** Moves the device to a new copy of its provider. */
    void swap(Services services, Testbed testbed) {
        testbed.copies().swap(device.name(), Editions.driving(services, device.name()));
    }

    /** A WRITE leaves no completion at its target, so a ping-pong of WRITEs numbers its rounds in the last byte. */
    void markOutgoing(byte round) {
        outgoing.memory().set(JAVA_BYTE, size - 1, round);
    }

    byte incomingMark() {
        return incoming.memory().get(JAVA_BYTE, size - 1);
    }

    /** Forgets what earlier runs brought, so that the checks see only the next. */
    void clearIncoming() {
        incoming.memory().fill((byte) 0);
    }

    /** Both ends send the same bytes, so what came in must equal what goes out. */
    void requireDataArrived() {
        if (incoming.memory().mismatch(outgoing.memory()) >= 0) {
            throw new WorkloadException("the data that arrived differs from what was sent");
        }
    }

    long incomingWord() {
        return incoming.memory().get(JAVA_LONG, 0);
    }

    Receipts receipts() {
        Map<Counter, Long> counts = device.counters();
        return new Receipts(
                counts.getOrDefault(Counter.BYTES_RECEIVED, 0L),
                counts.getOrDefault(Counter.TID_SEGMENTS, 0L),
                counts.getOrDefault(Counter.BYTES_COPIED, 0L));
    }
}

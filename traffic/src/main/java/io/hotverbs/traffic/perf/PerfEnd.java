package io.hotverbs.traffic.perf;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.traffic.PerfTest;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Conversation;
import io.hotverbs.traffic.rig.HeapMeter;
import io.hotverbs.traffic.rig.Poller;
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
import io.hotverbs.verbs.SendFlags;
import java.time.Duration;
import java.util.Map;

/** One end of a measured connection, with the steps that the tests' loops are made of. */
final class PerfEnd {
    /** What an end tells the other before they connect. */
    record Hello(Endpoint endpoint, RemoteRegion outgoing, RemoteRegion incoming) {}

    /** How a device has taken in data. */
    record Receipts(long tidSegments, long bytesCopied) {
        Receipts since(Receipts earlier) {
            return new Receipts(tidSegments - earlier.tidSegments, bytesCopied - earlier.bytesCopied);
        }
    }

    private static final int LATENCY_DEPTH = 64;
    private static final int BANDWIDTH_RECEIVE_DEPTH = 1024;
    private static final int MAX_IN_FLIGHT = 256;
    private static final long BYTES_IN_FLIGHT = 16 << 20;
    private static final int PATTERN_PERIOD = 251;

    /** Waits 0.01 ms for a missing receive, since the other end is always about to post one. */
    private static final QueuePairAttributes SHORT_RNR_WAIT =
            QueuePairAttributes.NONE.with(QueuePairAttribute.MIN_RNR_TIMER, 1);

    /** Messages that have arrived. */
    long received;

    /** Requests that have been posted, and the latest that is known to have completed. */
    long posted;

    long completed;

    /** Whether the other end has said that the run is over. */
    boolean stopped;

    final HeapMeter heap;

    private final PerfTest test;
    private final Device device;
    private final long size;
    private final int signalMask;
    private final int receiveDepth;
    private final QueuePair pair;
    private final MemoryRegion outgoing;
    private final MemoryRegion incoming;
    private final Poller poller;
    private final Hello peer;
    private int receivesPosted;

    PerfEnd(Context context, PerfTest test, long size, Conversation other, Duration patience) {
        this.test = test;
        this.size = size;
        device = context.device();
        heap = new HeapMeter(context.device());
        int depth = Integer.highestOneBit(
                Math.clamp(BYTES_IN_FLIGHT / size, 4, test.isLatency() ? LATENCY_DEPTH : MAX_IN_FLIGHT));
        receiveDepth = test.isLatency() ? LATENCY_DEPTH : BANDWIDTH_RECEIVE_DEPTH;
        signalMask = depth / 2 - 1;
        ProtectionDomain domain = context.createProtectionDomain();
        CompletionQueue completions = context.createCompletionQueue(depth + receiveDepth);
        pair = domain.createQueuePair(
                QueuePairSpec.reliable(completions).sendDepth(depth).receiveDepth(receiveDepth));
        outgoing = domain.allocate(size, REMOTE_READ);
        incoming = domain.allocate(size, LOCAL_WRITE, REMOTE_WRITE, REMOTE_ATOMIC);
        for (long i = 0; i < size; i++) {
            outgoing.memory().set(JAVA_BYTE, i, (byte) (1 + i % PATTERN_PERIOD));
        }
        poller = new Poller(completions, patience, this::onCompletion);
        other.say(new Hello(pair.endpoint(), outgoing.remote(), incoming.remote()));
        peer = other.expect(Hello.class);
        pair.connect(peer.endpoint(), SHORT_RNR_WAIT);
        postReceives();
    }

    private void onCompletion(Completion completion) {
        if (!completion.opcode().isReceive()) {
            completed = completion.id();
            return;
        }
        receivesPosted--;
        if (completion.hasImmediate()) {
            stopped = true;
        } else {
            received++;
        }
    }

    void poll() {
        poller.poll();
    }

    void postReceives() {
        while (receivesPosted < receiveDepth && pair.receive(0, incoming, 0, size)) {
            receivesPosted++;
        }
    }

    /** Posts the test's operation, polling until there is room. Some are signalled anyway, to free the queue. */
    void post(boolean signalled) {
        long id = posted + 1;
        SendFlags flags = signalled || (id & signalMask) == 0 ? SIGNALED : SendFlags.NONE;
        while (!tryPost(id, flags)) {
            poll();
        }
        posted = id;
    }

    private boolean tryPost(long id, SendFlags flags) {
        return switch (test) {
            case SEND_LAT, SEND_BW -> pair.send(id, outgoing, 0, size, flags);
            case WRITE_LAT, WRITE_BW -> pair.write(id, outgoing, 0, size, peer.incoming(), 0, flags);
            case READ_LAT, READ_BW -> pair.read(id, incoming, 0, size, peer.outgoing(), 0, flags);
            case ATOMIC_LAT, ATOMIC_BW -> pair.fetchAndAdd(id, incoming, 0, peer.incoming(), 0, 1, flags);
        };
    }

    /** Tells the other end that the run is over, and waits until all before that has completed. */
    void stopAndDrain() {
        while (!pair.sendWithImmediate(posted + 1, outgoing, 0, 0, 0, SIGNALED.and(FENCE))) {
            poll();
        }
        posted++;
        awaitCompletion();
    }

    void awaitCompletion() {
        while (completed != posted) {
            poll();
        }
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
                counts.getOrDefault(Counter.TID_SEGMENTS, 0L), counts.getOrDefault(Counter.BYTES_COPIED, 0L));
    }
}

package io.hotverbs.traffic.perf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.PerfTest;
import io.hotverbs.traffic.PerftestPlan;
import io.hotverbs.traffic.remote.CompletionCounter;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** The queue pairs of one end of perftest, and its loops. */
final class PerftestTraffic {

    /** A stock client with small messages moves about in this much. */
    private static final long LEAST_BUFFER_BYTES = 4096;

    final List<QueuePair> pairs = new ArrayList<>();
    final List<PerftestProtocol.Key> own = new ArrayList<>();
    final Histogram roundTripsNs = new Histogram(TimeUnit.MINUTES.toNanos(10), 3);

    private final PerftestPlan plan;
    final CompletionCounter completions;
    private final MemoryRegion outgoing;
    private final MemoryRegion incoming;
    private final RemoteRegion[] targets;

    /** By pair: the requests that have been posted, those of them since the last signalled one, and the receives that are missing. */
    private final long[] posted;

    private final int[] unsignalled;
    private final int[] owedReceives;

    PerftestTraffic(Context context, Meeting meeting, PerftestPlan plan) {
        this.plan = plan;
        int count = plan.queuePairs();
        ProtectionDomain domain = context.createProtectionDomain();
        int receiveDepth = sends() ? plan.receiveDepth() : 0;
        completions = new CompletionCounter(context, count * (plan.sendDepth() + receiveDepth), meeting);
        long bytes = Math.max(plan.size(), LEAST_BUFFER_BYTES);
        outgoing = domain.allocate(bytes);
        incoming = domain.allocate(bytes, Access.LOCAL_WRITE, rightFor(plan.test()));
        int reads = plan.path().find(QueuePairAttribute.MAX_DEST_RD_ATOMIC).orElse((int)
                meeting.device().limit(Limit.READS_IN_FLIGHT));
        for (int i = 0; i < count; i++) {
            pairs.add(domain.createQueuePair(QueuePairSpec.reliable(completions.queue)
                    .sendDepth(plan.sendDepth())
                    .receiveDepth(receiveDepth)));
            own.add(new PerftestProtocol.Key(completions.watch(pairs.getLast()).endpoint(), reads, incoming.remote()));
        }
        targets = new RemoteRegion[count];
        posted = new long[count];
        unsignalled = new int[count];
        owedReceives = new int[count];
        Arrays.fill(owedReceives, receiveDepth);
        completions.onEach(completion -> {
            if (completion.opcode().isReceive()) {
                owedReceives[(int) completion.id()]++;
            }
        });
    }

    private static Access rightFor(PerfTest test) {
        return switch (test) {
            case SEND_LAT, SEND_BW -> Access.LOCAL_WRITE;
            case WRITE_LAT, WRITE_BW -> Access.REMOTE_WRITE;
            case READ_LAT, READ_BW -> Access.REMOTE_READ;
            case ATOMIC_LAT, ATOMIC_BW -> Access.REMOTE_ATOMIC;
        };
    }

    boolean sends() {
        return plan.test() == PerfTest.SEND_LAT || plan.test() == PerfTest.SEND_BW;
    }

    void connect(int pair, PerftestProtocol.Key peer) {
        int reads = Math.clamp(peer.reads(), 1, Math.max(1, own.get(pair).reads()));
        pairs.get(pair)
                .connect(
                        peer.endpoint(),
                        plan.path()
                                .with(
                                        QueuePairAttribute.PATH_MTU,
                                        peer.endpoint().mtu())
                                .with(QueuePairAttribute.MAX_QP_RD_ATOMIC, reads));
        targets[pair] = peer.memory();
        postReceives(pair);
    }

    private void postReceives(int pair) {
        while (owedReceives[pair] > 0 && pairs.get(pair).receive(pair, incoming, 0, plan.size())) {
            owedReceives[pair]--;
        }
    }

    private boolean tryPost(int index, boolean isLast) {
        QueuePair pair = pairs.get(index);
        RemoteRegion target = targets[index];
        long id = unsignalled[index] + 1L;
        boolean signalled = isLast || 2 * id >= plan.sendDepth();
        SendFlags flags = signalled ? SendFlags.SIGNALED : SendFlags.NONE;
        boolean taken = switch (plan.test()) {
            case SEND_LAT, SEND_BW -> pair.send(id, outgoing, 0, plan.size(), flags);
            case WRITE_LAT, WRITE_BW -> pair.write(id, outgoing, 0, plan.size(), target, 0, flags);
            case READ_LAT, READ_BW -> pair.read(id, incoming, 0, plan.size(), target, 0, flags);
            case ATOMIC_LAT, ATOMIC_BW ->
                plan.comparesAndSwaps()
                        ? pair.compareAndSwap(id, incoming, 0, target, 0, 0, 0, flags)
                        : pair.fetchAndAdd(id, incoming, 0, target, 0, 1, flags);
        };
        if (taken) {
            posted[index]++;
            unsignalled[index] = signalled ? 0 : unsignalled[index] + 1;
        }
        return taken;
    }

    /** Keeps every send queue full, and returns how many requests have completed. */
    long stream() {
        Duration duration = plan.duration();
        long goal = duration == null ? plan.iterations() : Long.MAX_VALUE;
        long startNs = System.nanoTime();
        long room = (long) pairs.size() * plan.sendDepth();
        long allPosted = 0;
        while (completions.sent / pairs.size() < goal) {
            if (goal == Long.MAX_VALUE
                    && System.nanoTime() - startNs > requireNonNull(duration).toNanos()) {
                goal = Arrays.stream(posted).max().orElseThrow() + 1;
            }
            for (int pair = 0; pair < posted.length; pair++) {
                // Soft-RoCE frees a slot before its completion is polled, so its queue need never be full.
                long most = Math.min(goal, posted[pair] + plan.sendDepth());
                while (posted[pair] < most
                        && allPosted - completions.sent < room
                        && tryPost(pair, posted[pair] + 1 == goal)) {
                    allPosted++;
                }
            }
            completions.poll();
        }
        return completions.sent;
    }

    long drain() {
        while (completions.received < (long) plan.iterations() * pairs.size()) {
            completions.poll();
            for (int pair = 0; pair < posted.length; pair++) {
                postReceives(pair);
            }
        }
        return completions.received;
    }

    /** Times one request after the other. In a ping-pong, one end answers each. */
    long takeTurns(boolean answers) {
        long previousNs = System.nanoTime();
        for (int round = 1; round <= plan.iterations(); round++) {
            if (answers) {
                awaitRound(round);
            }
            outgoing.memory().set(JAVA_BYTE, plan.size() - 1, (byte) round);
            while (!tryPost(0, true)) {
                completions.poll();
            }
            // Else the next round's number could get into a WRITE that is sent again.
            completions.await(round, 0);
            if (!answers) {
                awaitRound(round);
            }
            long nowNs = System.nanoTime();
            roundTripsNs.recordValue(Math.min(nowNs - previousNs, roundTripsNs.getHighestTrackableValue()));
            previousNs = nowNs;
        }
        return plan.iterations();
    }

    private void awaitRound(int round) {
        if (plan.test() == PerfTest.SEND_LAT) {
            completions.await(0, round);
            postReceives(0);
        }
        while (plan.test() == PerfTest.WRITE_LAT && incoming.memory().get(JAVA_BYTE, plan.size() - 1) != (byte) round) {
            completions.poll();
        }
    }
}

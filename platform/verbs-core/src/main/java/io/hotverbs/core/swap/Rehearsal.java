package io.hotverbs.core.swap;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.Errno.EIO;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.handover.Deadlines;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A swap on a scratch card. The predecessor starts a SEND, a WRITE, a READ and an atomic, and hands them over half
 * done. The candidate must finish them, and then do the same again taking over from itself. Last it does them with a few
 * bytes each, for which providers have paths of their own.
 */
public final class Rehearsal {
    private static final Duration DEADLINE = Duration.ofSeconds(5);

    /** More than goes out in one turn, and no whole number of packets. */
    private static final int LONG = 80_001;

    private static final int SHORT = 61;

    private static final long AREA = 80_008;
    private static final long SOURCE = 0;
    private static final long RECEIVED = AREA;
    private static final long WRITTEN = 2 * AREA;
    private static final long READ = 3 * AREA;
    private static final long COUNTER = 4 * AREA;
    private static final long FETCHED = COUNTER + Long.BYTES;
    private static final int REQUESTS = 5;

    /** With fewer queue pairs, the cut is short even in code that has not been compiled. */
    private static final int PAIRS_WORTH_A_WARM_UP = 16;

    private final CompletionQueue completions;
    private final MemoryRegion region;
    private final QueuePair requester;
    private final QueuePair responder;
    private final boolean hasAtomics;
    private final List<Long> completed = new ArrayList<>();

    private Rehearsal(Context context, MemorySegment memory) {
        hasAtomics = context.device().supports(Capability.ATOMICS);
        ProtectionDomain domain = context.createProtectionDomain();
        completions = context.createCompletionQueue(2 * REQUESTS);
        region = domain.register(memory, LOCAL_WRITE, REMOTE_WRITE, REMOTE_READ, REMOTE_ATOMIC);
        QueuePairSpec spec =
                QueuePairSpec.reliable(completions).sendDepth(REQUESTS).receiveDepth(1);
        requester = domain.createQueuePair(spec);
        responder = domain.createQueuePair(spec);
        requester.connect(responder.endpoint());
        responder.connect(requester.endpoint());
    }

    /** Throws unless the candidate passes. {@code livePairs} is how many queue pairs the real swap will carry over. */
    public static void run(
            Card scratch, DriverSource predecessor, DriverSource candidate, CardIdentity identity, int livePairs) {
        // The same numbers each time, since each new way through the code that the traffic shares has that compiled
        // again.
        var device = new ManagedDevice(scratch, System::nanoTime, new SplittableRandom(0), () -> {});
        try {
            device.handover().to(predecessor);
            // A real card that has no link cannot even reach itself, and must still be able to change its provider.
            if (scratch.link().isUp()) {
                rehearse(device, candidate, identity, livePairs >= PAIRS_WORTH_A_WARM_UP);
            }
        } finally {
            device.shutDown("the rehearsal is over");
        }
    }

    private static void rehearse(ManagedDevice device, DriverSource candidate, CardIdentity identity, boolean warmsUp) {
        try (Context context = device.newHandle().open()) {
            var rehearsal = new Rehearsal(context, Arena.ofAuto().allocate(FETCHED + Long.BYTES, Long.BYTES));
            for (int pass = 0; pass < 2; pass++) {
                rehearsal.begin(pass, LONG);
                if (warmsUp && pass == 0) {
                    device.handover().warmUp(candidate, identity);
                }
                device.handover().to(candidate, identity, Deadlines.NONE);
                rehearsal.finish(pass, LONG);
            }
            rehearsal.begin(2, SHORT);
            rehearsal.finish(2, SHORT);
        }
    }

    private void begin(int pass, int length) {
        byte[] payload = new byte[length];
        new SplittableRandom(pass).nextBytes(payload);
        region.memory().asSlice(SOURCE).copyFrom(MemorySegment.ofArray(payload));
        completed.clear();
        RemoteRegion remote = region.remote();
        boolean posted = responder.receive(0, region, RECEIVED, length)
                && requester.send(1, region, SOURCE, length, SIGNALED)
                && requester.write(2, region, SOURCE, length, remote, WRITTEN, SIGNALED)
                && requester.read(3, region, READ, length, remote, SOURCE, SIGNALED)
                && (hasAtomics
                        ? requester.fetchAndAdd(4, region, FETCHED, remote, COUNTER, 1, SIGNALED)
                        : requester.write(4, region, SOURCE, 0, remote, WRITTEN, SIGNALED));
        expect(posted, "an empty queue refused a request");
        completions.poll(REQUESTS, this::record);
    }

    private void finish(int pass, int length) {
        long startNs = System.nanoTime();
        while (completed.size() < REQUESTS) {
            expect(System.nanoTime() - startNs < DEADLINE.toNanos(), "its traffic did not complete");
            completions.poll(REQUESTS, this::record);
        }
        expect(
                completed.remove(Long.valueOf(0)) && completed.equals(List.of(1L, 2L, 3L, 4L)),
                "requests completed twice or out of order");
        MemorySegment memory = region.memory();
        for (long copy : new long[] {RECEIVED, WRITTEN, READ}) {
            expect(memory.asSlice(copy, length).mismatch(memory.asSlice(SOURCE, length)) < 0, "data arrived corrupt");
        }
        expect(
                !hasAtomics || (memory.get(JAVA_LONG, FETCHED) == pass && memory.get(JAVA_LONG, COUNTER) == pass + 1),
                "an atomic gave a wrong result");
    }

    private void record(Completion completion) {
        if (!completion.succeeded()) {
            throw new VerbsException(EIO, completion.explain());
        }
        completed.add(completion.id());
    }

    private static void expect(boolean holds, String otherwise) {
        if (!holds) {
            throw new VerbsException(EIO, otherwise);
        }
    }
}

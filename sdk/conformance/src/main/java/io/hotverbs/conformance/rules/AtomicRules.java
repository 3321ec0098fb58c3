package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expect;
import static io.hotverbs.conformance.rig.Expect.expectPosted;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.conformance.rig.Waits.inParallel;
import static io.hotverbs.verbs.Capability.ATOMICS;
import static io.hotverbs.verbs.CompletionOpcode.COMPARE_AND_SWAP;
import static io.hotverbs.verbs.CompletionOpcode.FETCH_AND_ADD;
import static io.hotverbs.verbs.CompletionStatus.LOC_LEN_ERR;
import static io.hotverbs.verbs.CompletionStatus.REM_INV_REQ_ERR;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Operation;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Fetch-and-add and compare-and-swap. */
@Needs(ATOMICS)
final class AtomicRules {
    private static final List<Operation> BOTH = List.of(Operation.FETCH_AND_ADD, Operation.COMPARE_AND_SWAP);
    private static final int THREADS = 4;
    private static final int ROUNDS = 3;

    private AtomicRules() {}

    @Rule(number = 80, title = "Fetch-and-add wraps at 64 bits and returns the old value")
    static void fetchAndAdd(Rig rig) {
        ConnectedEnds connection = rig.connect();
        End near = connection.near();
        Buffer target = connection.far().buffer;
        forEach(List.of(0xffff_ffffL, Long.MAX_VALUE, -2L), old -> {
            long addend = 0x1_0000_0005L;
            target.setWord(16, old);
            expectPosted(near.pair.fetchAndAdd(1, near.region, 8, target.remote, 16, addend, SIGNALED));
            near.succeeds(1, FETCH_AND_ADD).expectLength(Long.BYTES);
            near.buffer.shouldHoldWord(8, old).verify();
            target.shouldHoldWord(16, old + addend).verify();
        });
    }

    @Rule(number = 81, title = "Compare-and-swap stores only on a match, and always returns the old value")
    static void compareAndSwap(Rig rig) {
        ConnectedEnds connection = rig.connect();
        End near = connection.near();
        Buffer target = connection.far().buffer;
        long old = 0x0102_0304_0506_0708L;
        target.setWord(16, old);
        forEach(List.of(old ^ 1, old ^ Long.MIN_VALUE, old), guess -> {
            near.buffer.setWord(8, 0);
            expectPosted(near.pair.compareAndSwap(1, near.region, 8, target.remote, 16, guess, ~old, SIGNALED));
            near.succeeds(1, COMPARE_AND_SWAP);
            near.buffer.shouldHoldWord(8, old).verify();
            target.shouldHoldWord(16, guess == old ? ~old : old).verify();
        });
    }

    @Rule(number = 82, title = "Atomics from several pairs on one word lose no update")
    static void contention(Rig rig) {
        Buffer counter = rig.buffer();
        counter.setWord(0, 0);
        List<Callable<List<Long>>> adders = Stream.generate(() -> rig.connect().near())
                .limit(THREADS)
                .<Callable<List<Long>>>map(near -> () -> increment(near, counter.remote))
                .toList();
        List<Long> seen =
                inParallel(adders).stream().flatMap(List::stream).sorted().toList();
        int total = THREADS * ROUNDS * Rig.DEPTH;
        expect(seen.equals(LongStream.range(0, total).boxed().toList()), "an old value was returned twice, or never");
        counter.shouldHoldWord(0, total).verify();
    }

    /** Adds 1 many times, a queueful at once, and returns the old values. */
    private static List<Long> increment(End near, RemoteRegion counter) {
        List<Long> seen = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (long id = 0; id < Rig.DEPTH; id++) {
                expectPosted(near.pair.fetchAndAdd(id, near.region, id * Long.BYTES, counter, 0, 1, SIGNALED));
            }
            for (long id = 0; id < Rig.DEPTH; id++) {
                near.succeeds(id, FETCH_AND_ADD);
                seen.add(near.buffer.word(id * Long.BYTES));
            }
        }
        return seen;
    }

    @Rule(number = 83, title = "An atomic on an unaligned word gives REM_INV_REQ_ERR")
    static void alignment(Rig rig) {
        Buffer target = rig.buffer();
        forEach(
                BOTH,
                atomic -> forEach(
                        List.of(1, 4), offset -> rig.connect().access(atomic, target.remote, offset, REM_INV_REQ_ERR)));
        target.verify();
    }

    @Rule(number = 84, title = "An atomic whose buffer is not 8 bytes gives LOC_LEN_ERR")
    static void resultSize(Rig rig) {
        Buffer target = rig.buffer();
        forEach(
                BOTH,
                atomic -> forEach(List.of(7, 9), length -> {
                    End near = rig.connect().near();
                    SendBatch batch = near.pair.newSendBatch();
                    (atomic == Operation.FETCH_AND_ADD
                                    ? batch.fetchAndAdd(1, target.remote, 0, 1, SIGNALED)
                                    : batch.compareAndSwap(1, target.remote, 0, 0, 1, SIGNALED))
                            .buffer(near.region, 0, length);
                    expectPosted(batch.post());
                    near.completes(1, LOC_LEN_ERR);
                }));
    }
}

package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectPosted;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Capability.MEMORY_WINDOWS;
import static io.hotverbs.verbs.CompletionOpcode.WRITE;
import static io.hotverbs.verbs.CompletionStatus.LOC_LEN_ERR;
import static io.hotverbs.verbs.CompletionStatus.LOC_PROT_ERR;
import static io.hotverbs.verbs.CompletionStatus.MW_BIND_ERR;
import static io.hotverbs.verbs.CompletionStatus.REM_ACCESS_ERR;
import static io.hotverbs.verbs.CompletionStatus.REM_INV_REQ_ERR;
import static io.hotverbs.verbs.CompletionStatus.REM_OP_ERR;
import static io.hotverbs.verbs.CompletionStatus.SUCCESS;
import static io.hotverbs.verbs.CompletionStatus.WR_FLUSH_ERR;
import static io.hotverbs.verbs.MemoryWindow.Type.TYPE_2;
import static io.hotverbs.verbs.QueuePairAttribute.ACCESS_FLAGS;
import static io.hotverbs.verbs.QueuePairAttributes.moveTo;
import static io.hotverbs.verbs.QueuePairState.ERROR;
import static io.hotverbs.verbs.QueuePairState.RTS;
import static io.hotverbs.verbs.SendFlags.NONE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.CompletionCopy;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Operation;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.RemoteRegion;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** How a reliable connection fails, and how it is flushed. */
final class FailureRules {
    /** A word here ends one byte past its buffer. */
    private static final int PAST_THE_END = Buffer.BYTES - Long.BYTES + 1;

    private enum BadBuffer {
        DEAD_KEY,
        OUT_OF_RANGE;

        MemoryRegion region(Rig rig) {
            MemoryRegion region = rig.buffer().region;
            if (this == DEAD_KEY) {
                region.close();
            }
            return region;
        }

        long offset() {
            return this == OUT_OF_RANGE ? PAST_THE_END : 0;
        }
    }

    private FailureRules() {}

    @Rule(number = 85, title = "A bad local buffer gives LOC_PROT_ERR and fails only the local pair")
    static void badLocalBuffer(Rig rig) {
        forEach(
                List.of(Operation.SEND, Operation.WRITE),
                operation -> forEach(List.of(BadBuffer.values()), bad -> {
                    ConnectedEnds connection = rig.connect();
                    connection.useLocally(operation, bad.region(rig), bad.offset(), LOC_PROT_ERR);
                    connection.near().awaitState(ERROR);
                    // Whatever the failure put on the link arrives before this does.
                    rig.connect().passMarker();
                    connection.far().expectState(RTS);
                    connection.far().expectNoCompletion();
                    connection.far().buffer.verify();
                }));
    }

    @Rule(number = 86, title = "A bad remote key gives REM_ACCESS_ERR, changes no memory and fails both pairs")
    static void badRemoteKey(Rig rig) {
        forEach(rig.remoteOperations(), operation -> {
            ConnectedEnds connection = rig.connect();
            Buffer target = connection.far().buffer;
            // What the compare-and-swap expects, so that it would store if it ran.
            target.setWord(0, 0);
            connection.access(operation, underDeadKey(rig, target), 0, REM_ACCESS_ERR);
            expectBothFail(connection);
            target.verify();
        });
    }

    /** Returns a buffer's range with a key that is no longer valid. A made-up key might be another user's. */
    static RemoteRegion underDeadKey(Rig rig, Buffer buffer) {
        try (MemoryRegion twin = rig.domain.register(buffer.memory, rig.rightsExcept())) {
            return twin.remote();
        }
    }

    @Rule(number = 87, title = "An operation that the responding pair forbids gives REM_INV_REQ_ERR")
    static void forbiddenByThePair(Rig rig) {
        forEach(rig.remoteOperations(), operation -> {
            Set<Access> others = Set.of(rig.rightsExcept(LOCAL_WRITE, operation.right()));
            ConnectedEnds connection = rig.connect(QueuePairAttributes.NONE.with(ACCESS_FLAGS, others));
            connection.far().buffer.setWord(0, 0);
            connection.access(operation, connection.far().buffer.remote, 0, REM_INV_REQ_ERR);
            connection.far().buffer.verify();
        });
    }

    @Rule(number = 88, title = "A SEND that is longer than its receive fails both pairs")
    static void messageTooLong(Rig rig) {
        forEach(List.of(64, 9000), room -> {
            ConnectedEnds connection = rig.connect();
            connection.far().receive(1, 0, room);
            connection.near().send(2, 0, room + 1L, SIGNALED);
            connection.near().completes(2, REM_INV_REQ_ERR);
            connection.far().completes(1, LOC_LEN_ERR);
            expectBothFail(connection);
            connection.far().buffer.ignore(0, room).verify();
        });
    }

    @Rule(number = 89, title = "A bad receive is taken, and fails when a message needs it")
    static void badReceive(Rig rig) {
        forEach(List.of(BadBuffer.values()), bad -> {
            ConnectedEnds connection = rig.connect();
            End far = connection.far();
            expectPosted(far.pair.receive(1, bad.region(rig), bad.offset(), Long.BYTES));
            connection.access(Operation.WRITE, far.buffer.remote, 0, SUCCESS);
            far.expectNoCompletion();
            connection.near().send(2);
            far.completes(1, LOC_PROT_ERR);
            connection.near().completes(2, REM_OP_ERR);
        });
    }

    @Rule(number = 90, title = "A failure completes even if it is not signalled")
    static void unsignalledFailure(Rig rig) {
        End sender = rig.connect().near();
        sender.send(1, PAST_THE_END, Long.BYTES, NONE);
        sender.completes(1, LOC_PROT_ERR);

        End writer = rig.connect().near();
        expectPosted(writer.pair.write(2, writer.region, 0, 8, underDeadKey(rig, writer.buffer), 0, NONE));
        writer.completes(2, REM_ACCESS_ERR);

        if (rig.device.supports(MEMORY_WINDOWS)) {
            End binder = rig.connect().near();
            expectPosted(binder.pair.bind(3, rig.domain.createWindow(TYPE_2), binder.region, 0, 8, NONE, REMOTE_READ));
            binder.completes(3, MW_BIND_ERR);
        }
    }

    @Rule(number = 91, title = "The requests behind a failure are flushed, in order")
    static void flushAfterFailure(Rig rig) {
        ConnectedEnds connection = rig.connect();
        End near = connection.near();
        Buffer target = connection.far().buffer;
        expectPosted(near.pair
                .newSendBatch()
                .write(1, target.remote, 0, SIGNALED)
                .buffer(near.region, 0, 8)
                .write(2, underDeadKey(rig, target), 8, SIGNALED)
                .buffer(near.region, 0, 8)
                .write(3, target.remote, 16, NONE)
                .buffer(near.region, 0, 8)
                .read(4, target.remote, 0, SIGNALED)
                .buffer(near.region, 8, 8)
                .send(5, NONE)
                .post());
        near.succeeds(1, WRITE);
        near.completes(2, REM_ACCESS_ERR);
        IntStream.rangeClosed(3, 5).forEach(id -> near.completes(id, WR_FLUSH_ERR));
        target.shouldHold(0, near.buffer, 0, 8).verify();
    }

    @Rule(number = 92, title = "Moving to ERROR flushes both queues, each request once")
    static void flushOnDemand(Rig rig) {
        End near = rig.connect().near();
        // The far side posts no receive, so the SENDs stay outstanding.
        for (int id = 1; id <= 3; id++) {
            near.send(id, 0, 8, id == 2 ? NONE : SIGNALED);
            near.receive(-id);
        }
        near.pair.modify(moveTo(ERROR));
        List<CompletionCopy> flushed = CompletionCopy.next(near.completions, 6);
        flushed.forEach(entry -> expectEqual("the status of request " + entry.id(), entry.status(), WR_FLUSH_ERR));
        expectEqual(
                "the list of SENDs",
                flushed.stream().map(CompletionCopy::id).filter(id -> id > 0).toList(),
                List.of(1L, 2L, 3L));
        expectEqual(
                "the list of receives",
                flushed.stream().map(CompletionCopy::id).filter(id -> id < 0).toList(),
                List.of(-1L, -2L, -3L));
        near.pair.modify(moveTo(ERROR));
        near.send(4);
        near.completes(4, WR_FLUSH_ERR);
        near.expectNoCompletion();
    }

    @Rule(number = 93, title = "In ERROR a request is taken, and flushed")
    static void postingInError(Rig rig) {
        End near = rig.connect().near();
        near.pair.modify(moveTo(ERROR));
        near.send(1, 0, 8, NONE);
        near.completes(1, WR_FLUSH_ERR);
        near.receive(2);
        near.completes(2, WR_FLUSH_ERR);
    }

    private static void expectBothFail(ConnectedEnds connection) {
        connection.near().awaitState(ERROR);
        connection.far().awaitState(ERROR);
    }
}

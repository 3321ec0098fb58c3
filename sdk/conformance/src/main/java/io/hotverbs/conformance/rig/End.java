package io.hotverbs.conformance.rig;

import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectPosted;
import static io.hotverbs.conformance.rig.Waits.await;
import static io.hotverbs.verbs.CompletionStatus.SUCCESS;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.SendFlags;

/** A queue pair with its completion queue and a buffer that allows everything. */
public final class End {
    public final QueuePair pair;
    public final int number;
    public final CompletionQueue completions;
    public final Buffer buffer;
    public final MemoryRegion region;

    private final Rig rig;

    End(Rig rig, QueuePair pair, CompletionQueue completions, Buffer buffer) {
        this.rig = rig;
        this.pair = pair;
        this.number = pair.number();
        this.completions = completions;
        this.buffer = buffer;
        this.region = buffer.region;
    }

    public void receive(long id, long offset, long length) {
        expectPosted(pair.receive(id, region, offset, length));
    }

    /** Posts a receive of one word, at the start of the buffer. */
    public void receive(long id) {
        receive(id, 0, Long.BYTES);
    }

    public void send(long id, long offset, long length, SendFlags flags) {
        expectPosted(pair.send(id, region, offset, length, flags));
    }

    /** Posts a signalled SEND of the buffer's first word. */
    public void send(long id) {
        send(id, 0, Long.BYTES, SIGNALED);
    }

    /** Posts a signalled datagram. */
    public void sendTo(long id, long offset, long length, Destination destination) {
        expectPosted(pair.sendTo(id, region, offset, length, destination, SIGNALED));
    }

    /** Expects that the next completion is this pair's, with this id and status. */
    public CompletionCopy completes(long id, CompletionStatus status) {
        CompletionCopy next = CompletionCopy.next(completions);
        expectEqual("the id of the next completion (" + next.status() + ")", next.id(), id);
        expectEqual("the status of request " + id, next.status(), status);
        expectEqual("the queue pair of request " + id, next.pair(), number);
        return next;
    }

    public CompletionCopy.Details succeeds(long id, CompletionOpcode opcode) {
        CompletionCopy.Details details = requireNonNull(completes(id, SUCCESS).details());
        expectEqual("the opcode of request " + id, details.opcode(), opcode);
        return details;
    }

    /** Expects no completion now. That proves something only after what would have caused one is known to be over. */
    public void expectNoCompletion() {
        int polled = completions.poll(1, entry -> {
            throw new Violation("there should be no completion, but " + entry.explain());
        });
        expectEqual("the result of polling an empty queue", polled, 0);
    }

    public void expectState(QueuePairState state) {
        expectEqual("the state", pair.state(), state);
    }

    public void awaitState(QueuePairState state) {
        await("the state " + state, () -> pair.state() == state);
    }

    private long count(Counter counter) {
        return requireNonNull(pair.counters().get(counter), counter::name);
    }

    /** On a device that does not count, that part of a rule goes unchecked. */
    public void expectCount(String what, Counter counter, long expected) {
        if (rig.hasPairCounters) {
            expectEqual(what, count(counter), expected);
        }
    }

    /** On a device that does not count, this waits for as long as two timeouts take. */
    public void awaitCount(Counter counter, long least) {
        if (rig.hasPairCounters) {
            await(counter + " to reach " + least, () -> count(counter) >= least);
        } else {
            rig.outlastTimeouts();
        }
    }
}

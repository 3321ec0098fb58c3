package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expect;
import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectPosted;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE;
import static io.hotverbs.verbs.CompletionOpcode.SEND;
import static io.hotverbs.verbs.CompletionOpcode.WRITE;
import static io.hotverbs.verbs.CompletionStatus.WR_FLUSH_ERR;
import static io.hotverbs.verbs.Counter.RNR_NAKS_RECEIVED;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.QueuePairAttributes.moveTo;
import static io.hotverbs.verbs.QueuePairState.ERROR;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.NONE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.ReceiveBatch;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendBatch;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** What the queues take and what they refuse. */
final class PostingRules {
    private PostingRules() {}

    @Rule(number = 64, title = "A list runs up to its first bad request, and says what is left")
    static void lists(Rig rig) {
        ConnectedEnds connection = rig.connect();
        End near = connection.near();
        RemoteRegion target = connection.far().buffer.remote;
        SendBatch batch = near.pair.newSendBatch();
        expectRefusal(
                EINVAL,
                "a negative length",
                () -> batch.write(1, target, 0, SIGNALED)
                        .buffer(near.region, 0, 8)
                        .write(2, target, 8, SIGNALED)
                        .buffer(near.region, 8, 8)
                        .write(3, target, 16, SIGNALED)
                        .buffer(near.region, 16, -1));
        expectEqual("the number pending", batch.pending(), 2);
        expectPosted(batch.post());
        near.succeeds(1, WRITE);
        near.succeeds(2, WRITE);
        connection.passMarker();
        connection.far().buffer.shouldHold(0, near.buffer, 0, 16).verify();

        // Soft-RoCE reports the true depth only if it is one below a power of two.
        UnaryOperator<QueuePairSpec> sized = spec -> spec.receiveDepth(15);
        int depth = rig.end(RC, sized).pair.capacity().receiveDepth();
        // The depth granted may be more than the usual completion queue holds.
        End roomy = rig.end(RC, rig.context.createCompletionQueue(depth), sized);
        ConnectedEnds.between(roomy, rig.end(RC));
        ReceiveBatch receives = roomy.pair.newReceiveBatch();
        IntStream.range(0, depth + 2).forEach(receives::receive);
        expect(!receives.post(), "a list longer than the queue was taken whole");
        expectEqual("the number left over", receives.pending(), 2);
        roomy.pair.modify(moveTo(ERROR));
        IntStream.range(0, depth).forEach(id -> roomy.completes(id, WR_FLUSH_ERR));
        roomy.expectNoCompletion();
    }

    @Rule(number = 65, title = "A full queue takes nothing, until a completion is polled")
    static void fullQueues(Rig rig) {
        ConnectedEnds connection = rig.connect(RC, spec -> spec.sendDepth(3).receiveDepth(3));
        End near = connection.near();
        QueuePairCapacity granted = near.pair.capacity();
        IntStream.range(0, granted.receiveDepth()).forEach(near::receive);
        expect(!near.pair.receive(-1, near.region, 0, 8), "a full receive queue took a request");

        // The far side has no receive yet, so none of these can finish.
        int depth = granted.sendDepth();
        IntStream.rangeClosed(1, depth).forEach(id -> near.send(id, 0, 8, id == depth ? SIGNALED : NONE));
        expect(!near.pair.send(-1, near.region, 0, 8, SIGNALED), "a full send queue took a request");
        for (int id = 1; id <= depth; id++) {
            connection.far().receive(id);
            connection.far().succeeds(id, RECEIVE);
        }
        near.succeeds(depth, SEND);
        IntStream.range(0, depth).forEach(near::send);
    }

    @Rule(number = 66, title = "A request cannot have more buffers than its queue was granted")
    static void tooManyBuffers(Rig rig) {
        End near = rig.connect().near();
        QueuePairCapacity granted = near.pair.capacity();
        SendBatch send = near.pair.newSendBatch().send(1, SIGNALED);
        IntStream.range(0, granted.sendBuffers()).forEach(offset -> send.buffer(near.region, offset, 1));
        expectRefusal(EINVAL, "one more gather entry", () -> send.buffer(near.region, 0, 1));
        ReceiveBatch receive = near.pair.newReceiveBatch().receive(2);
        IntStream.range(0, granted.receiveBuffers()).forEach(offset -> receive.buffer(near.region, offset, 1));
        expectRefusal(EINVAL, "one more scatter entry", () -> receive.buffer(near.region, 0, 1));
    }

    @Rule(number = 67, title = "An unsignalled success leaves no completion, unless the pair signals all")
    static void signalling(Rig rig) {
        ConnectedEnds selective = rig.connect();
        selective.far().receive(1);
        selective.near().send(2, 0, 8, NONE);
        selective.far().succeeds(1, RECEIVE);
        selective.passMarker();

        ConnectedEnds all = rig.connect(RC, QueuePairSpec::signalAll);
        all.far().receive(1);
        all.near().send(2, 0, 8, NONE);
        all.near().succeeds(2, SEND);
    }

    @Rule(number = 68, title = "Inline data is copied by the post, and its key is not checked")
    static void inlineCopy(Rig rig) {
        int length = Math.min(32, rig.limit(Limit.INLINE_BYTES));
        ConnectedEnds connection = rig.connect(RC, spec -> spec.inlineBytes(length));
        Buffer foreign = rig.foreignBuffer();
        expectPosted(connection.near().pair.send(1, foreign.region, 0, length, SIGNALED.and(INLINE)));
        // The message cannot be delivered before its receive is posted, and by then its source is gone.
        foreign.memory.fill((byte) 0);
        connection.near().awaitCount(RNR_NAKS_RECEIVED, 1);
        connection.far().receive(2, 0, 64);
        connection.near().succeeds(1, SEND);
        connection.far().succeeds(2, RECEIVE).expectLength(length);
        connection.far().buffer.shouldHold(0, foreign, 0, length).verify();
    }

    @Rule(number = 69, title = "Too much inline data is refused, and leaves no completion")
    static void inlineLimit(Rig rig) {
        int asked = Math.min(32, rig.limit(Limit.INLINE_BYTES));
        ConnectedEnds connection = rig.connect(RC, spec -> spec.inlineBytes(asked));
        End near = connection.near();
        int granted = near.pair.capacity().inlineBytes();
        expectRefusal(EINVAL, "one inline byte too many", () -> near.send(1, 0, granted + 1L, SIGNALED.and(INLINE)));
        connection.far().receive(2, 0, granted);
        near.send(3, 0, granted, SIGNALED.and(INLINE));
        near.succeeds(3, SEND);
        connection.far().succeeds(2, RECEIVE).expectLength(granted);
    }
}

package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expect;
import static io.hotverbs.conformance.rig.Expect.expectAtLeast;
import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE;
import static io.hotverbs.verbs.CompletionOpcode.SEND;
import static io.hotverbs.verbs.Counter.TIMEOUTS;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.EOPNOTSUPP;
import static io.hotverbs.verbs.QueuePairAttribute.RQ_PSN;
import static io.hotverbs.verbs.QueuePairAttribute.SQ_PSN;
import static io.hotverbs.verbs.QueuePairAttribute.TIMEOUT;
import static io.hotverbs.verbs.QueuePairAttributes.moveTo;
import static io.hotverbs.verbs.QueuePairState.ERROR;
import static io.hotverbs.verbs.QueuePairState.INIT;
import static io.hotverbs.verbs.QueuePairState.RESET;
import static io.hotverbs.verbs.QueuePairState.RTR;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.QueuePairType.UC;
import static io.hotverbs.verbs.QueuePairType.UD;

import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Creating and destroying queue pairs, and what their states allow. */
final class QueuePairRules {
    private QueuePairRules() {}

    @Rule(number = 48, title = "A new pair is in RESET, with a unique 24-bit number and the sizes asked for")
    static void creation(Rig rig) {
        Set<Integer> numbers = new HashSet<>();
        int buffers = Math.min(3, rig.limit(Limit.BUFFERS_PER_REQUEST));
        int inline = Math.min(33, rig.limit(Limit.INLINE_BYTES));
        forEach(rig.offered(RC, UC, UD, RC, UC, UD, RC), type -> {
            End end = rig.end(
                    type,
                    spec -> spec.sendDepth(5)
                            .receiveDepth(9)
                            .sendBuffers(buffers)
                            .receiveBuffers(buffers)
                            .inlineBytes(inline));
            end.expectState(RESET);
            expectEqual("the type", end.pair.type(), type);
            expect(end.number >>> 24 == 0, end.number + " does not fit 24 bits");
            expect(numbers.add(end.number), "two pairs have the number " + end.number);
            QueuePairCapacity granted = end.pair.capacity();
            expectAtLeast("the send depth", granted.sendDepth(), 5);
            expectAtLeast("the receive depth", granted.receiveDepth(), 9);
            expectAtLeast("the number of send buffers", granted.sendBuffers(), buffers);
            expectAtLeast("the number of receive buffers", granted.receiveBuffers(), buffers);
            expectAtLeast("the inline size", granted.inlineBytes(), inline);
        });
    }

    @Rule(number = 49, title = "A pair cannot be created past the limits, on a closed queue or of a missing type")
    static void refusedCreation(Rig rig) {
        int depth = rig.limit(Limit.QUEUE_DEPTH) + 1;
        int buffers = rig.limit(Limit.BUFFERS_PER_REQUEST) + 1;
        expectRefusal(EINVAL, "too deep a send queue", () -> rig.end(RC, spec -> spec.sendDepth(depth)));
        expectRefusal(EINVAL, "too deep a receive queue", () -> rig.end(RC, spec -> spec.receiveDepth(depth)));
        expectRefusal(EINVAL, "too many send buffers", () -> rig.end(RC, spec -> spec.sendBuffers(buffers)));
        expectRefusal(EINVAL, "too many receive buffers", () -> rig.end(RC, spec -> spec.receiveBuffers(buffers)));

        CompletionQueue open = rig.completionQueue();
        CompletionQueue closed = rig.completionQueue();
        closed.close();
        expectRefusal(
                EINVAL,
                "a closed queue for sends",
                () -> rig.domain.createQueuePair(QueuePairSpec.of(RC, closed, open)));
        expectRefusal(
                EINVAL,
                "a closed queue for receives",
                () -> rig.domain.createQueuePair(QueuePairSpec.of(RC, open, closed)));

        for (QueuePairType type : List.of(UC, UD)) {
            if (rig.offered(type).isEmpty()) {
                expectRefusal(EOPNOTSUPP, "a pair of type " + type, () -> rig.end(type));
            }
        }
    }

    @Rule(number = 61, title = "Nothing can be sent before RTS")
    static void sendingTooEarly(Rig rig) {
        End far = rig.end(RC);
        End near = rig.end(RC);
        StateWalker walker = new StateWalker(rig, far);
        forEach(Transition.ladder(RC), move -> {
            expectRefusal(EINVAL, "a SEND before the move", () -> near.send(1));
            walker.make(near, move);
        });
        far.pair.connect(
                near.pair.endpoint(),
                QueuePairAttributes.NONE.with(RQ_PSN, near.pair.query().get(SQ_PSN)));
        new ConnectedEnds(near, far).passMarker();
    }

    @Rule(number = 62, title = "Receives are taken from INIT on, and filled from RTR on")
    static void receivingEarly(Rig rig) {
        End near = rig.end(RC);
        End far = rig.end(RC);
        StateWalker walker = new StateWalker(rig, near);
        expectRefusal(EINVAL, "a receive in RESET", () -> far.receive(1));
        walker.walk(far, RC, INIT);
        far.receive(2);

        near.pair.connect(far.pair.endpoint(), QueuePairAttributes.NONE.with(TIMEOUT, 18));
        near.send(3);
        near.awaitCount(TIMEOUTS, 1);
        far.expectNoCompletion();
        far.buffer.verify();

        walker.make(far, new Transition(RC, INIT, RTR));
        far.succeeds(2, RECEIVE);
        near.succeeds(3, SEND);
        new ConnectedEnds(near, far).passMarker();
        far.expectState(RTR);
    }

    @Rule(number = 63, title = "A pair can be destroyed in any state, or reset and used again")
    static void destructionAndReuse(Rig rig) {
        StateWalker walker = new StateWalker(rig);
        forEach(
                rig.offered(RC, UC, UD),
                type -> forEach(walker.states(type), state -> {
                    End end = walker.endIn(type, state);
                    end.pair.close();
                    end.completions.close();
                }));

        ConnectedEnds first = rig.connect();
        first.passMarker();
        first.far().receive(1);
        first.near().pair.modify(moveTo(ERROR));
        first.near().pair.modify(moveTo(RESET));
        first.far().pair.modify(moveTo(RESET));
        ConnectedEnds.between(first.near(), first.far()).passMarker();
    }
}

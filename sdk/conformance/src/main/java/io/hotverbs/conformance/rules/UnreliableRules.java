package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expectPosted;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.Capability.UNRELIABLE_CONNECTED;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE_WRITE_WITH_IMMEDIATE;
import static io.hotverbs.verbs.CompletionOpcode.SEND;
import static io.hotverbs.verbs.CompletionOpcode.WRITE;
import static io.hotverbs.verbs.CompletionStatus.SUCCESS;
import static io.hotverbs.verbs.Counter.PACKETS_DROPPED;
import static io.hotverbs.verbs.Counter.PACKETS_SENT;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.QueuePairState.RTS;
import static io.hotverbs.verbs.QueuePairType.UC;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Operation;
import io.hotverbs.conformance.rig.Rig;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** Unreliable connections. */
@Needs(UNRELIABLE_CONNECTED)
final class UnreliableRules {
    private UnreliableRules() {}

    @Rule(number = 109, title = "UC carries SENDs and WRITEs, and refuses READs and atomics")
    static void operations(Rig rig) {
        ConnectedEnds connection = connect(rig);
        End near = connection.near();
        End far = connection.far();
        int length = 5000;
        far.receive(1, 0, length);
        far.receive(2, length, length);
        far.receive(3);
        near.send(4, 1, length, SIGNALED);
        expectPosted(near.pair.sendWithImmediate(5, near.region, 2, length, 55, SIGNALED));
        expectPosted(near.pair.write(6, near.region, 3, length, far.buffer.remote, 2L * length, SIGNALED));
        expectPosted(
                near.pair.writeWithImmediate(7, near.region, 4, length, far.buffer.remote, 3L * length, 77, SIGNALED));
        near.succeeds(4, SEND);
        near.succeeds(5, SEND);
        near.succeeds(6, WRITE);
        near.succeeds(7, WRITE);
        far.succeeds(1, RECEIVE).expectLength(length).expectImmediate(Optional.empty());
        far.succeeds(2, RECEIVE).expectLength(length).expectImmediate(Optional.of(55));
        far.succeeds(3, RECEIVE_WRITE_WITH_IMMEDIATE).expectLength(length).expectImmediate(Optional.of(77));
        LongStream.range(0, 4).forEach(slot -> far.buffer.shouldHold(slot * length, near.buffer, slot + 1, length));
        far.buffer.verify();

        forEach(
                rig.readsAndAtomics(),
                operation -> expectRefusal(
                        EINVAL, "posting it", () -> operation.post(near.pair, near.region, 0, far.buffer.remote, 0)));
        connection.passMarker();
    }

    @Rule(number = 110, title = "On UC nothing is acknowledged or resent, and success means only that it left")
    static void noAcknowledgement(Rig rig) {
        ConnectedEnds answered = connect(rig);
        answered.passMarker();
        ConnectedEnds orphaned = connect(rig);
        orphaned.far().pair.close();
        orphaned.near().send(1);
        orphaned.near().succeeds(1, SEND);

        rig.outlastTimeouts();
        answered.far().expectCount("the number of packets from the receiver", PACKETS_SENT, 0);
        orphaned.near().expectCount("the number of packets for one lost message", PACKETS_SENT, 1);
        orphaned.near().expectState(RTS);
    }

    @Rule(number = 111, title = "On UC a SEND that finds no receive is dropped, and nobody fails")
    static void missingReceive(Rig rig) {
        ConnectedEnds connection = connect(rig);
        connection.near().send(1);
        connection.near().succeeds(1, SEND);
        connection.far().awaitCount(PACKETS_DROPPED, 1);
        connection.passMarker();
        connection.near().expectState(RTS);
        connection.far().expectState(RTS);
    }

    @Rule(number = 112, title = "On UC a WRITE with a bad key or no right is dropped")
    static void forbiddenWrite(Rig rig) {
        ConnectedEnds connection = connect(rig);
        Buffer target = new Buffer(rig.domain, rig.rightsExcept(REMOTE_WRITE));
        forEach(List.of(FailureRules.underDeadKey(rig, target), target.remote), remote -> {
            connection.access(Operation.WRITE, remote, 0, SUCCESS);
            connection.passMarker();
            target.verify();
        });
    }

    private static ConnectedEnds connect(Rig rig) {
        return ConnectedEnds.between(rig.end(UC), rig.end(UC));
    }
}

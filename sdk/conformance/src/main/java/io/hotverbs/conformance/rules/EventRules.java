package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expect;
import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.conformance.rig.Waits.inParallel;
import static io.hotverbs.verbs.AsyncEvent.Type.COMM_EST;
import static io.hotverbs.verbs.AsyncEvent.Type.CQ_ERR;
import static io.hotverbs.verbs.AsyncEvent.Type.DEVICE_FATAL;
import static io.hotverbs.verbs.AsyncEvent.Type.PORT_ACTIVE;
import static io.hotverbs.verbs.AsyncEvent.Type.PORT_ERR;
import static io.hotverbs.verbs.AsyncEvent.Type.QP_ACCESS_ERR;
import static io.hotverbs.verbs.AsyncEvent.Type.QP_LAST_WQE_REACHED;
import static io.hotverbs.verbs.AsyncEvent.Type.QP_REQ_ERR;
import static io.hotverbs.verbs.Capability.QUEUE_EVENTS;
import static io.hotverbs.verbs.Capability.SHARED_RECEIVE_QUEUES;
import static io.hotverbs.verbs.CompletionStatus.REM_ACCESS_ERR;
import static io.hotverbs.verbs.CompletionStatus.REM_INV_REQ_ERR;
import static io.hotverbs.verbs.Errno.ENODEV;
import static io.hotverbs.verbs.QueuePairAttribute.ACCESS_FLAGS;
import static io.hotverbs.verbs.QueuePairAttributes.moveTo;
import static io.hotverbs.verbs.QueuePairState.ERROR;
import static io.hotverbs.verbs.QueuePairState.RTR;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.QueuePairType.UC;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Events;
import io.hotverbs.conformance.rig.Operation;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.conformance.rig.Spare;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.SharedReceiveQueue;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;

/** Asynchronous events. */
final class EventRules {
    private EventRules() {}

    @Rule(number = 122, title = "An event goes to one waiting thread and names its source, and dies with it")
    @Needs(QUEUE_EVENTS)
    static void delivery(Rig rig) {
        Callable<List<Object>> waiter = () -> List.of(Events.next(rig, CQ_ERR).source());
        Callable<List<Object>> cause =
                () -> List.of(Events.overrunQueue(rig).completions, Events.overrunQueue(rig).completions);
        List<List<Object>> sources = inParallel(List.of(waiter, waiter, cause));
        expectEqual(
                "what the two waiters took",
                Set.copyOf(List.of(sources.get(0).getFirst(), sources.get(1).getFirst())),
                Set.copyOf(sources.get(2)));
        Events.expectNone(rig, CQ_ERR);

        ConnectedEnds connection = rig.connect();
        connection.access(Operation.WRITE, connection.far().buffer.remote, Buffer.BYTES, REM_ACCESS_ERR);
        connection.far().pair.close();
        Events.expectNone(rig, QP_ACCESS_ERR);
    }

    @Rule(number = 123, title = "The responder learns of an access violation, and of an invalid request")
    @Needs(QUEUE_EVENTS)
    static void responderErrors(Rig rig) {
        ConnectedEnds violated = rig.connect();
        violated.access(Operation.WRITE, violated.far().buffer.remote, Buffer.BYTES, REM_ACCESS_ERR);
        Events.expectNext(rig, QP_ACCESS_ERR, violated.far().pair);

        ConnectedEnds forbidden = rig.connect(QueuePairAttributes.NONE.with(ACCESS_FLAGS, Set.of()));
        forbidden.access(Operation.WRITE, forbidden.far().buffer.remote, 0, REM_INV_REQ_ERR);
        Events.expectNext(rig, QP_REQ_ERR, forbidden.far().pair);
    }

    @Rule(number = 124, title = "The first packet for a connected pair in RTR raises COMM_EST, once")
    @Needs(QUEUE_EVENTS)
    static void established(Rig rig) {
        forEach(rig.offered(RC, UC), type -> {
            End near = rig.end(type);
            End far = new StateWalker(rig, near).endIn(type, RTR);
            near.pair.connect(far.pair.endpoint());
            Events.expectNone(rig, COMM_EST);
            ConnectedEnds connection = new ConnectedEnds(near, far);
            connection.passMarker();
            Events.expectNext(rig, COMM_EST, far.pair);
            connection.passMarker();
            Events.expectNone(rig, COMM_EST);
        });
    }

    @Rule(number = 125, title = "A pair on a shared queue raises QP_LAST_WQE_REACHED when it fails")
    @Needs({QUEUE_EVENTS, SHARED_RECEIVE_QUEUES})
    static void lastReceive(Rig rig) {
        SharedReceiveQueue shared = rig.domain.createSharedReceiveQueue(1, 1);
        ConnectedEnds moved = ConnectedEnds.between(rig.end(RC), rig.end(RC, spec -> spec.sharedReceives(shared)));
        moved.near().pair.modify(moveTo(ERROR));
        Events.expectNone(rig, QP_LAST_WQE_REACHED);
        moved.far().pair.modify(moveTo(ERROR));
        Events.expectNext(rig, QP_LAST_WQE_REACHED, moved.far().pair);

        ConnectedEnds failed = ConnectedEnds.between(rig.end(RC), rig.end(RC, spec -> spec.sharedReceives(shared)));
        failed.access(Operation.WRITE, failed.far().buffer.remote, Buffer.BYTES, REM_ACCESS_ERR);
        Events.expectNext(rig, QP_LAST_WQE_REACHED, failed.far().pair);
    }

    @Rule(number = 126, title = "A link that goes down and comes back raises PORT_ERR and PORT_ACTIVE")
    static void link(Rig rig) {
        try (Spare spare = rig.plugSpare();
                Rig own = spare.openRig()) {
            spare.setLinkUp(false);
            Events.expectNext(own, PORT_ERR, 1);
            expect(!own.device.queryPort(1).active(), "the port is active without a link");
            spare.setLinkUp(true);
            Events.expectNext(own, PORT_ACTIVE, 1);
            expect(own.device.queryPort(1).active(), "the port is not active, though its link is back");
            own.connect().passMarker();
        }
    }

    @Rule(number = 127, title = "After DEVICE_FATAL, close is the one verb that works")
    static void loss(Rig rig) {
        try (Spare spare = rig.plugSpare();
                Rig own = spare.openRig()) {
            ConnectedEnds connection = own.connect();
            connection.near().send(1);
            spare.unplug();
            Object source = Events.next(own, DEVICE_FATAL).source();
            expect(
                    source instanceof Device lost && lost.name().equals(own.device.name()),
                    "the event does not name the device");
            expectEqual("the device's state", own.device.state(), DeviceState.LOST);
            expectRefusal(ENODEV, "creating on a lost device", own::completionQueue);
            for (End end : List.of(connection.near(), connection.far())) {
                end.pair.close();
                end.completions.close();
                end.region.close();
            }
            own.domain.close();
        }
    }
}

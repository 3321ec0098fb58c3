package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.Capability.ATOMICS;
import static io.hotverbs.verbs.Capability.COMPLETION_CHANNELS;
import static io.hotverbs.verbs.Capability.COMPLETION_QUEUE_RESIZE;
import static io.hotverbs.verbs.Capability.DATAGRAMS;
import static io.hotverbs.verbs.Capability.MEMORY_WINDOWS;
import static io.hotverbs.verbs.Capability.MULTICAST;
import static io.hotverbs.verbs.Capability.PINNED_MEMORY;
import static io.hotverbs.verbs.Capability.QUEUE_EVENTS;
import static io.hotverbs.verbs.Capability.REREGISTRATION;
import static io.hotverbs.verbs.Capability.SEND_QUEUE_DRAIN;
import static io.hotverbs.verbs.Capability.SHARED_RECEIVE_QUEUES;
import static io.hotverbs.verbs.Capability.SHARED_RECEIVE_QUEUE_RESIZE;
import static io.hotverbs.verbs.Capability.UNRELIABLE_CONNECTED;
import static io.hotverbs.verbs.CompletionStatus.SUCCESS;
import static io.hotverbs.verbs.Errno.EOPNOTSUPP;
import static io.hotverbs.verbs.MemoryWindow.Type.TYPE_1;
import static io.hotverbs.verbs.MemoryWindow.Type.TYPE_2;
import static io.hotverbs.verbs.QueuePairAttributes.moveTo;
import static io.hotverbs.verbs.QueuePairState.RTS;
import static io.hotverbs.verbs.QueuePairState.SQD;
import static io.hotverbs.verbs.QueuePairType.UC;
import static io.hotverbs.verbs.QueuePairType.UD;

import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Operation;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import java.util.List;

/** What a device says that it offers, against what it does. */
final class CapabilityRules {
    private CapabilityRules() {}

    @Rule(number = 5, title = "A verb works if it is advertised, and otherwise gives EOPNOTSUPP and changes nothing")
    static void advertisedOrRefused(Rig rig) {
        forEach(List.of(Capability.values()), capability -> {
            ConnectedEnds connection = rig.connect();
            List<Runnable> verbs = verbsOf(capability, rig, connection);
            if (rig.device.supports(capability)) {
                verbs.forEach(Runnable::run);
                return;
            }
            End near = connection.near();
            int capacity = near.completions.capacity();
            verbs.forEach(verb -> expectRefusal(EOPNOTSUPP, "a verb that is not advertised", verb));
            near.expectState(RTS);
            expectEqual("the capacity of the completion queue", near.completions.capacity(), capacity);
            connection.access(Operation.WRITE, connection.far().buffer.remote, 0, SUCCESS);
            connection.passMarker();
        });
    }

    private static List<Runnable> verbsOf(Capability capability, Rig rig, ConnectedEnds connection) {
        End near = connection.near();
        End far = connection.far();
        ProtectionDomain domain = rig.domain;
        return switch (capability) {
            case ATOMICS ->
                List.of(
                        () -> connection.access(Operation.FETCH_AND_ADD, far.buffer.remote, 0, SUCCESS),
                        () -> connection.access(Operation.COMPARE_AND_SWAP, far.buffer.remote, 0, SUCCESS));
            case UNRELIABLE_CONNECTED -> List.of(() -> rig.end(UC));
            case DATAGRAMS -> List.of(() -> rig.end(UD), () -> rig.destination(far.number));
            case MULTICAST ->
                List.of(() -> {
                    QueuePair member = rig.datagramEnd().pair;
                    Gid group = DatagramRules.newGroup();
                    member.attachMulticast(group);
                    member.detachMulticast(group);
                });
            case SHARED_RECEIVE_QUEUES -> List.of(() -> domain.createSharedReceiveQueue(1, 1));
            case SHARED_RECEIVE_QUEUE_RESIZE ->
                List.of(() -> domain.createSharedReceiveQueue(1, 1).resize(2));
            case COMPLETION_QUEUE_RESIZE -> List.of(() -> near.completions.resize(2 * near.completions.capacity()));
            case COMPLETION_CHANNELS -> List.of(rig.context::createCompletionChannel);
            case MEMORY_WINDOWS -> List.of(() -> domain.createWindow(TYPE_1), () -> domain.createWindow(TYPE_2));
            case FAST_REGISTRATION -> List.of(domain::createFastRegion);
            case REREGISTRATION -> List.of(() -> far.region.reregister(domain, far.buffer.memory));
            case SEND_QUEUE_DRAIN -> List.of(() -> near.pair.modify(moveTo(SQD)));
            case CONNECTION_MANAGER -> List.of(() -> rig.context.listen(0));
            // A consumer has no verb for these.
            case QUEUE_EVENTS, PAIR_COUNTERS, PINNED_MEMORY, LINK_RESET -> List.of();
        };
    }
}

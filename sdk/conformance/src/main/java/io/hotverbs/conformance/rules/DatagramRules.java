package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expect;
import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectPosted;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.conformance.rig.Waits.await;
import static io.hotverbs.verbs.Capability.DATAGRAMS;
import static io.hotverbs.verbs.Capability.MULTICAST;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE;
import static io.hotverbs.verbs.CompletionOpcode.SEND;
import static io.hotverbs.verbs.CompletionStatus.LOC_LEN_ERR;
import static io.hotverbs.verbs.Counter.PACKETS_DROPPED;
import static io.hotverbs.verbs.Destination.HEADER_BYTES;
import static io.hotverbs.verbs.Errno.EBUSY;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.QueuePairType.UC;
import static io.hotverbs.verbs.SendFlags.NONE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.CompletionCopy;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.AddressHandle;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.SendBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Datagrams, multicast groups and address handles. */
@Needs(DATAGRAMS)
final class DatagramRules {
    private static final int ROOM = HEADER_BYTES + 64;
    private static final int IPV4_SOURCE = 32;
    private static final long LINK_LOCAL_GROUPS = 0xff12L << 48;

    private DatagramRules() {}

    @Rule(number = 113, title = "A datagram starts 40 bytes into its buffer, and its length counts them")
    static void layout(Rig rig) {
        End near = rig.datagramEnd();
        End far = rig.datagramEnd();
        far.receive(1, 128, ROOM);
        near.sendTo(2, 5, 33, rig.destination(far.number));
        near.succeeds(2, SEND);
        CompletionCopy.Details received = far.succeeds(1, RECEIVE).expectLength(HEADER_BYTES + 33);
        expect(
                !received.hasRoutingHeader() || far.buffer.changedWithin(128, HEADER_BYTES),
                "a routing header is announced, but was not stored");
        Gid self = rig.device.gid();
        expect(
                !received.hasRoutingHeader()
                        || !self.isIpv4()
                        || far.buffer.memory.asByteBuffer().getInt(128 + IPV4_SOURCE) == (int) self.low(),
                "a datagram from an IPv4 address lacks its IPv4 header");
        far.buffer
                .ignore(128, HEADER_BYTES)
                .shouldHold(128 + HEADER_BYTES, near.buffer, 5, 33)
                .verify();
    }

    @Rule(number = 114, title = "A received datagram names its sender, and has its immediate data")
    static void source(Rig rig) {
        End far = rig.datagramEnd();
        Destination destination = rig.destination(far.number);
        forEach(List.of(Optional.of(0x8102_03f4), Optional.<Integer>empty()), immediate -> {
            End near = rig.datagramEnd();
            far.receive(1, 0, ROOM);
            SendBatch batch = near.pair.newSendBatch();
            immediate.ifPresentOrElse(value -> batch.sendWithImmediate(2, value, NONE), () -> batch.send(2, NONE));
            expectPosted(batch.to(destination).buffer(near.region, 0, 8).post());
            CompletionCopy.Details received = far.succeeds(1, RECEIVE);
            received.expectImmediate(immediate);
            expectEqual("the source", received.sourcePair(), near.number);
        });
    }

    @Rule(number = 115, title = "A datagram above the port's MTU gives LOC_LEN_ERR")
    static void size(Rig rig) {
        long mtu = rig.device.queryPort(1).mtu().bytes();
        End near = rig.datagramEnd();
        End far = rig.datagramEnd();
        far.receive(1, 0, Buffer.BYTES);
        near.sendTo(2, 0, mtu, rig.destination(far.number));
        near.succeeds(2, SEND);
        far.succeeds(1, RECEIVE).expectLength(HEADER_BYTES + mtu);
        near.sendTo(3, 0, mtu + 1, rig.destination(far.number));
        near.completes(3, LOC_LEN_ERR);
    }

    @Rule(number = 116, title = "A datagram that nobody can take is dropped, and its sender sees success")
    static void drops(Rig rig) {
        End near = rig.datagramEnd();
        End far = rig.datagramEnd();
        Destination right = rig.destination(far.number);
        near.sendTo(1, 0, 8, right);
        near.succeeds(1, SEND);
        far.awaitCount(PACKETS_DROPPED, 1);

        End gone = rig.datagramEnd();
        gone.pair.close();
        ConnectedEnds reliable = rig.connect();
        reliable.far().receive(2, 0, ROOM);
        List<Destination> wrong = List.of(
                new Destination(right.address(), far.number, Rig.QUEUE_KEY + 1),
                rig.destination(gone.number),
                rig.destination(reliable.far().number));
        forEach(wrong, destination -> {
            far.receive(3, 0, ROOM);
            near.sendTo(4, 0, 8, destination);
            near.succeeds(4, SEND);
            expectMarkerNext(near, far, right, 3);
        });
        reliable.near().send(5, 0, 0, SIGNALED);
        reliable.far().succeeds(2, RECEIVE).expectLength(0);
    }

    @Rule(number = 117, title = "A WRITE, READ or atomic on UD is refused")
    static void operations(Rig rig) {
        Buffer target = rig.buffer();
        forEach(rig.remoteOperations(), operation -> {
            End near = rig.datagramEnd();
            expectRefusal(EINVAL, "posting it", () -> operation.post(near.pair, near.region, 0, target.remote, 0));
            near.expectState(QueuePairState.RTS);
        });
        target.verify();
    }

    @Rule(number = 118, title = "Only UD joins only multicast groups, and a member cannot be destroyed")
    @Needs(MULTICAST)
    static void multicast(Rig rig) {
        Gid group = newGroup();
        forEach(
                rig.offered(RC, UC),
                type -> expectRefusal(
                        EINVAL, "joining", () -> rig.end(type).pair.attachMulticast(group)));
        End near = rig.datagramEnd();
        expectRefusal(EINVAL, "joining a device's address", () -> near.pair.attachMulticast(rig.device.gid()));

        End leaver = rig.datagramEnd();
        End stayer = rig.datagramEnd();
        List<End> members = List.of(leaver, stayer);
        Destination all =
                new Destination(rig.domain.createAddressHandle(1, group), Destination.MULTICAST, Rig.QUEUE_KEY);
        for (End member : members) {
            member.pair.attachMulticast(group);
            member.receive(1, 0, ROOM);
            member.receive(2, 0, ROOM);
        }
        expectRefusal(EBUSY, "destroying a member", leaver.pair::close);
        near.sendTo(3, 0, 8, all);
        near.succeeds(3, SEND);
        members.forEach(member -> member.succeeds(1, RECEIVE).expectLength(HEADER_BYTES + 8));

        leaver.pair.detachMulticast(group);
        near.sendTo(4, 0, 8, all);
        near.succeeds(4, SEND);
        stayer.succeeds(2, RECEIVE);
        expectMarkerNext(near, leaver, rig.destination(leaver.number), 2);
        leaver.pair.close();
    }

    @Rule(number = 119, title = "An address handle needs a port that exists")
    static void handlePort(Rig rig) {
        Gid self = rig.device.gid();
        expectEqual(
                "the handle's destination",
                rig.domain.createAddressHandle(1, self).destination(),
                self);
        forEach(
                List.of(0, rig.limit(Limit.PORTS) + 1),
                port -> expectRefusal(
                        EINVAL, "a handle on the port", () -> rig.domain.createAddressHandle(port, self)));
    }

    @Rule(number = 120, title = "A handle made from a received datagram reaches its sender")
    static void reply(Rig rig) {
        End near = rig.datagramEnd();
        End far = rig.datagramEnd();
        near.receive(1, 0, ROOM);
        far.receive(2, 128, ROOM);
        near.sendTo(3, 0, 8, rig.destination(far.number));
        near.succeeds(3, SEND);
        List<Destination> senders = new ArrayList<>();
        CompletionHandler noteSender = datagram -> senders.add(new Destination(
                rig.domain.createReplyHandle(datagram, far.region, 128), datagram.sourceQueuePair(), Rig.QUEUE_KEY));
        await("the datagram", () -> far.completions.poll(1, noteSender) > 0);
        expectEqual("the handle's destination", senders.getFirst().address().destination(), rig.device.gid());
        expectMarkerNext(far, near, senders.getFirst(), 1);
    }

    @Rule(number = 121, title = "A datagram cannot use another domain's address handle")
    static void foreignHandle(Rig rig) {
        End near = rig.datagramEnd();
        End far = rig.datagramEnd();
        far.receive(1, 0, ROOM);
        AddressHandle foreign = rig.context.createProtectionDomain().createAddressHandle(1, rig.device.gid());
        expectRefusal(
                EINVAL,
                "sending with it",
                () -> near.sendTo(2, 0, 8, new Destination(foreign, far.number, Rig.QUEUE_KEY)));
        expectMarkerNext(near, far, rig.destination(far.number), 1);
    }

    /** Returns a group that no other user of the link is in. */
    static Gid newGroup() {
        return new Gid(LINK_LOCAL_GROUPS, ThreadLocalRandom.current().nextLong());
    }

    /** Sends one byte, which no other datagram here has, and expects that it is what fills a receive. */
    private static void expectMarkerNext(End sender, End receiver, Destination destination, long receiveId) {
        sender.sendTo(-1, 0, 1, destination);
        sender.succeeds(-1, SEND);
        receiver.succeeds(receiveId, RECEIVE).expectLength(HEADER_BYTES + 1);
    }
}

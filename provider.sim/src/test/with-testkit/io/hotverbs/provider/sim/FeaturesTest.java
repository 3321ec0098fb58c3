package io.hotverbs.provider.sim;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.testkit.Node;
import io.hotverbs.testkit.PlainSource;
import io.hotverbs.testkit.TwoNodes;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.SharedReceiveQueue;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.wire.PacketType;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What needs two cards or a second provider, and so is outside the conformance kit. */
class FeaturesTest extends TwoNodes {
    private static final Gid GROUP = Gid.parse("ff0e::1");

    private static QueuePair datagrams(Node node) {
        QueuePair pair = node.domain.createQueuePair(QueuePairSpec.datagram(node.completions));
        pair.activate(7);
        return pair;
    }

    @Test
    void aMulticastReachesEachMemberOnEachCardAndCanBeAnswered() {
        QueuePair sender = datagrams(a);
        List<QueuePair> others = List.of(datagrams(a), datagrams(b), datagrams(b), datagrams(b));
        for (int i = 0; i < others.size(); i++) {
            others.get(i).attachMulticast(GROUP);
            others.get(i).receive(i, (i == 0 ? a : b).region, i * 1000L, 1000);
        }
        others.getLast().detachMulticast(GROUP);
        sender.receive(8, a.region, 8000, 1000);
        beforeStep = b::swap;

        sender.sendTo(
                9,
                a.region,
                9000,
                100,
                new Destination(a.domain.createAddressHandle(1, GROUP), Destination.MULTICAST, 7),
                SendFlags.NONE);
        settle();
        List<Long> reached = new ArrayList<>();
        b.completions.poll(64, datagram -> {
            reached.add(datagram.id());
            var back = new Destination(
                    b.domain.createReplyHandle(datagram, b.region, datagram.id() * 1000),
                    datagram.sourceQueuePair(),
                    7);
            others.getLast().sendTo(0, b.region, 0, 4, back, SendFlags.NONE);
        });
        settle();

        assertThat(reached).containsExactlyInAnyOrder(1L, 2L);
        assertThat(b.bytes(2040, 100)).isEqualTo(a.bytes(9000, 100));
        assertThat(ByteBuffer.wrap(b.bytes(2024, 16)).getLong()).isEqualTo(GROUP.high());
        assertThat(a.polled()).containsExactly("0 RECEIVE 140", "8 RECEIVE 44");
        assertThat(sender.counters()).containsEntry(Counter.PACKETS_DROPPED, 1L);
    }

    @Test
    void aDestinationThatReadsNothingDoesNotHoldUpOtherDatagrams() {
        QueuePair sender = datagrams(a);
        QueuePair neighbour = datagrams(a);
        var deaf = new Destination(a.domain.createAddressHandle(1, b.port.address()), 9, 7);
        b.device.shutDown("its provider failed");
        for (int i = 0; i < 300; i++) {
            assertThat(sender.sendTo(i, a.region, 0, 4096, deaf, SIGNALED)).isTrue();
            settle();
            assertThat(a.polled()).containsExactly(i + " SEND 4096");
        }

        neighbour.receive(1, a.region, 0, 100);
        sender.sendTo(
                2,
                a.region,
                0,
                0,
                new Destination(a.domain.createAddressHandle(1, a.port.address()), neighbour.number(), 7),
                SendFlags.NONE);
        run(0);

        assertThat(a.polled()).containsExactly("1 RECEIVE 40");
        assertThat(sender.counters().get(Counter.PACKETS_DROPPED)).isPositive();
    }

    @Test
    void aMemberOfAGroupCanBeClosedOnALostDevice() {
        QueuePair member = datagrams(a);
        member.attachMulticast(GROUP);
        assertThatThrownBy(member::close).hasMessageContaining("EBUSY");

        a.device.shutDown("pulled");
        member.close();

        assertThatThrownBy(member::state).hasMessageContaining("is closed");
    }

    @Test
    void aGapCostsAnUnreliableConnectionOneMessageAndNoReceive() {
        QueuePair sender = a.domain.createQueuePair(QueuePairSpec.unreliable(a.completions));
        QueuePair receiver = b.domain.createQueuePair(QueuePairSpec.unreliable(b.completions));
        sender.connect(receiver.endpoint());
        receiver.connect(sender.endpoint());
        b.tap.dropOnce(packet -> packet.type == PacketType.SEND_MIDDLE);
        beforeStep = b::swap;
        receiver.receive(1, b.region, 0, 20_000);

        sender.send(2, a.region, 0, 15_000, SendFlags.NONE);
        sender.write(3, a.region, 0, 8, b.region.remote(), 30_000, SendFlags.NONE);
        sender.send(4, a.region, 100, 10_000, SendFlags.NONE);
        settle();

        assertThat(b.polled()).containsExactly("1 RECEIVE 10000");
        assertThat(b.bytes(0, 10_000)).isEqualTo(a.bytes(100, 10_000));
        assertThat(b.word(30_000)).isEqualTo(a.word(0));
    }

    @Test
    void aDrainThatASwapInterruptsEndsWithOneEvent() throws InterruptedException {
        connect();
        a.pair.write(1, a.region, 0, 100_000, b.region.remote(), 0, SIGNALED);
        a.pair.write(2, a.region, 0, 8, b.region.remote(), 0, SIGNALED);
        a.pair.modify(QueuePairAttributes.moveTo(QueuePairState.SQD));
        assertThat(a.context.awaitEvent(Duration.ZERO)).isEmpty();

        beforeStep = a::swap;
        settle();

        assertThat(a.polled()).containsExactly("1 WRITE 100000");
        assertThat(a.context.awaitEvent(Duration.ZERO)).contains(new AsyncEvent(AsyncEvent.Type.SQ_DRAINED, a.pair));
        assertThat(a.context.awaitEvent(Duration.ZERO)).isEmpty();
    }

    @Test
    void theAckOfAClosingPairIsCounted() {
        connect();
        b.pair.receive(1, b.region, 0, 8);
        a.pair.send(2, a.region, 0, 8, SIGNALED);
        b.polled();

        b.pair.close();

        assertThat(b.context.device().counters()).containsEntry(Counter.PACKETS_SENT, 1L);
    }

    @Test
    void countersGoOnThroughSwapsAndOutliveTheirPair() {
        connect();
        beforeStep = a::swap;
        b.tap.dropOnce(packet -> packet.psn == 101);
        a.pair.write(1, a.region, 0, 3000, b.region.remote(), 0, SIGNALED);
        settle();

        Map<Counter, Long> counted = a.pair.counters();
        assertThat(counted)
                .containsAllEntriesOf(Map.of(
                        Counter.PACKETS_SENT,
                        5L,
                        Counter.PACKETS_RESENT,
                        2L,
                        Counter.BYTES_SENT,
                        4976L,
                        Counter.PACKETS_RECEIVED,
                        2L,
                        Counter.TIMEOUTS,
                        0L));
        assertThat(b.pair.counters()).containsEntry(Counter.OUT_OF_SEQUENCE, 1L);
        a.pair.close();
        assertThat(a.context.device().counters()).isEqualTo(counted);
    }

    @Test
    void aLinkThatIsDownForLessThanTheRetriesLosesNothing() throws InterruptedException {
        connect();
        b.port.setUp(false);
        a.pair.write(1, a.region, 0, 8, b.region.remote(), 0, SIGNALED);
        run(3 * TIMEOUT_NS);
        assertThat(a.polled()).isEmpty();

        b.port.setUp(true);
        settle();

        assertThat(a.polled()).containsExactly("1 WRITE 8");
        assertThat(b.context.awaitEvent(Duration.ZERO)).contains(new AsyncEvent(AsyncEvent.Type.PORT_ERR, 1));
        assertThat(b.context.awaitEvent(Duration.ZERO)).contains(new AsyncEvent(AsyncEvent.Type.PORT_ACTIVE, 1));
    }

    @Test
    void aSuccessorThatLacksAFeatureInUseIsRefusedByName() {
        var lesser = new PlainSource((card, host) -> {
            Driver full = new SimProvider().attach(card, host);
            return (Driver) Proxy.newProxyInstance(
                    Driver.class.getClassLoader(),
                    new Class<?>[] {Driver.class},
                    (_, method, arguments) ->
                            method.getName().equals("supports") ? false : method.invoke(full, arguments));
        });
        try (SharedReceiveQueue shared = a.domain.createSharedReceiveQueue(4, 1)) {
            assertThatThrownBy(() -> a.device.handover().to(lesser))
                    .hasMessageContaining("lacks SHARED_RECEIVE_QUEUES, which " + shared + " uses");
        }

        a.device.handover().to(lesser);

        assertThatThrownBy(() -> a.domain.createSharedReceiveQueue(4, 1)).hasMessageContaining("EOPNOTSUPP");
    }
}

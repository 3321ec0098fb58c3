package io.hotverbs.transport;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.SendFlags.NONE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.fabric.link.Faults;
import io.hotverbs.fabric.link.Probe;
import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.Node;
import io.hotverbs.testkit.TwoNodes;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.admin.Recording;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.SendRow;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows of short SENDs and bursts give what packets that go one by one would, and leave every fault to the long way. */
class FastPathTest extends TwoNodes {
    private static final int LONG_MESSAGE = 100 * 1024 + 5;

    @Test
    void shortSendsOfEveryLengthArriveAndNothingBesideThem() {
        connect();
        for (int length = 0; length <= 300; length++) {
            byte[] behind = b.bytes(length, 8);
            b.pair.receive(1, b.region, 0, 512);
            a.pair.send(2, a.region, length, length, SIGNALED);
            run(0);
            assertThat(b.polled()).containsExactly("1 RECEIVE " + length);
            assertThat(a.polled()).containsExactly("2 SEND " + length);
            assertThat(b.bytes(0, length)).isEqualTo(a.bytes(length, length));
            assertThat(b.bytes(length, 8)).isEqualTo(behind);
        }
    }

    @Test
    void oneAckEndsARowOfRequestsOfMixedKinds() {
        connect();
        SendBatch batch = a.pair.newSendBatch();
        for (int id = 0; id < 12; id++) {
            b.pair.receive(id, b.region, 4096L * id, 4096);
            batch.send(id, id == 3 || id == 11 ? SIGNALED : NONE).buffer(a.region, id, id == 7 ? 3000 : 8);
        }
        batch.post();
        run(0);
        assertThat(a.tap.trace()).containsExactly("ACKNOWLEDGE 113");
        assertThat(a.polled()).containsExactly("3 SEND 8", "11 SEND 8");
        assertThat(b.polled()).hasSize(12).contains("7 RECEIVE 3000");
        assertThat(b.pair.counters())
                .containsEntry(Counter.PACKETS_RECEIVED, 14L)
                .containsEntry(Counter.BYTES_RECEIVED, 3088L);
    }

    @Test
    void aRowIsOnePacketAndCountsAsItsMessages() {
        connect();
        postReceives(b, 6);
        postRow(a);
        run(0);

        assertThat(b.tap.trace()).containsExactly("SEND_ONLY 100");
        assertRowHasArrived(a, b);
        assertThat(a.pair.counters()).containsEntry(Counter.PACKETS_SENT, 6L).containsEntry(Counter.BYTES_SENT, 21L);
        assertThat(b.pair.counters())
                .containsEntry(Counter.PACKETS_RECEIVED, 6L)
                .containsEntry(Counter.BYTES_RECEIVED, 21L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRowArrivesOnceThoughItOrItsAckIsLost(boolean losesRow) {
        connect();
        (losesRow ? b : a).tap.dropOnce(_ -> true);
        postReceives(b, 12);
        postRow(a);
        settle();

        assertRowHasArrived(a, b);
    }

    @Test
    void aRowWaitsInTheMiddleForReceives() {
        connect();
        postReceives(b, 2);
        postRow(a);
        run(0);
        assertThat(a.tap.trace()).first().asString().startsWith("ACKNOWLEDGE 102 2");

        for (int id = 2; id < 6; id++) {
            b.pair.receive(id, b.region, 8L * id, 8);
        }
        settle();
        assertRowHasArrived(a, b);
    }

    @Test
    void aRowStopsAtAReceiveThatIsTooShort() {
        connect();
        postReceives(b, 2);
        b.pair.receive(2, b.region, 16, 2);
        postRow(a);
        run(0);

        assertThat(b.polled()).containsExactly("0 RECEIVE 1", "1 RECEIVE 2", "2 LOC_LEN_ERR");
        assertThat(a.polled()).startsWith("2 REM_INV_REQ_ERR").hasSize(4);
    }

    @Test
    void aRowStopsAtABufferThatMayNotBeRead() {
        connect();
        postReceives(b, 3);
        a.pair.newSendBatch()
                .send(0, NONE)
                .buffer(a.region, 0, 8)
                .send(1, NONE)
                .buffer(a.region, Node.BYTES - 4, 8)
                .send(2, NONE)
                .buffer(a.region, 0, 8)
                .post();
        run(0);

        assertThat(b.polled()).containsExactly("0 RECEIVE 8");
        assertThat(a.polled()).containsExactly("1 LOC_PROT_ERR", "2 WR_FLUSH_ERR");
    }

    @Test
    void anAdapterWithoutShortCutsTakesARow() {
        var mixed = new TwoNodes(Model.SIM, Model.HIP08) {};
        mixed.connect();
        postReceives(mixed.b, 6);
        postRow(mixed.a);
        mixed.run(0);

        assertThat(mixed.b.tap.seen).hasSize(1);
        assertRowHasArrived(mixed.a, mixed.b);
    }

    @Test
    void aRowThatIsCutShortYieldsOnlyItsWholeMessages() {
        connect();
        postReceives(b, 2);
        Route route = a.port.resolve(b.port.address());
        long message = SendRow.encode(route.buffer(), route.claim(SendRow.HEADER_BYTES + 16), b.pair.number(), 100);
        SendRow.setLength(route.buffer(), message, 4);
        SendRow.setLength(route.buffer(), message + 8, 5);
        route.commit();
        run(0);

        assertThat(b.polled()).containsExactly("0 RECEIVE 4");
    }

    private static void postReceives(Node receiver, int count) {
        for (int id = 0; id < count; id++) {
            receiver.pair.receive(id, receiver.region, 8L * id, 8);
        }
    }

    /** Posts six SENDs, of one to six bytes. */
    private static void postRow(Node sender) {
        SendBatch batch = sender.pair.newSendBatch();
        for (int id = 0; id < 6; id++) {
            batch.send(id, id == 5 ? SIGNALED : NONE).buffer(sender.region, 8L * id, id + 1);
        }
        batch.post();
    }

    private static void assertRowHasArrived(Node sender, Node receiver) {
        assertThat(sender.polled()).containsExactly("5 SEND 6");
        assertThat(receiver.polled())
                .containsExactlyElementsOf(IntStream.range(0, 6)
                        .mapToObj(id -> id + " RECEIVE " + (id + 1))
                        .toList());
        for (int id = 0; id < 6; id++) {
            assertThat(receiver.bytes(8L * id, id + 1)).isEqualTo(sender.bytes(8L * id, id + 1));
        }
    }

    @Test
    void aRegionThatWasJustUsedIsRefusedOnceItIsClosed() {
        connect();
        MemoryRegion target = b.domain.allocate(8, LOCAL_WRITE);
        b.pair.receive(1, target, 0, 8);
        b.pair.receive(2, target, 0, 8);
        a.pair.send(3, a.region, 0, 8, SIGNALED);
        run(0);
        target.close();
        a.pair.send(4, a.region, 0, 8, SIGNALED);
        run(0);
        assertThat(b.polled()).containsExactly("1 RECEIVE 8", "2 LOC_PROT_ERR");
        assertThat(a.polled()).containsExactly("3 SEND 8", "4 REM_OP_ERR");
    }

    @Test
    void theMiddleOfALongMessageGoesInBurstsAndCountsAsItsPackets() {
        connect();
        b.pair.receive(1, b.region, 3, LONG_MESSAGE);
        a.pair.send(2, a.region, 0, LONG_MESSAGE, SIGNALED);
        run(0);
        assertThat(b.tap.trace())
                .startsWith("SEND_FIRST 100")
                .endsWith("SEND_LAST 200")
                .hasSizeLessThan(12);
        assertThat(b.polled()).containsExactly("1 RECEIVE " + LONG_MESSAGE);
        assertThat(b.bytes(3, LONG_MESSAGE)).isEqualTo(a.bytes(0, LONG_MESSAGE));
        assertThat(a.pair.counters()).containsEntry(Counter.PACKETS_SENT, 101L);
        assertThat(b.pair.counters()).containsEntry(Counter.PACKETS_RECEIVED, 101L);
    }

    @Test
    void aLostBurstIsResentPacketByPacketThroughSwaps() {
        connect();
        b.tap.dropOnce(packet -> packet.payloadLength > 1024);
        a.pair.write(1, a.region, 0, LONG_MESSAGE, b.region.remote(), 0, SIGNALED);
        beforeStep = () -> (b.tap.seen.size() % 2 == 0 ? a : b).swap();
        run(0);
        assertThat(b.tap.trace()).containsSequence("WRITE_MIDDLE 101", "WRITE_MIDDLE 102");
        assertThat(a.polled()).containsExactly("1 WRITE " + LONG_MESSAGE);
        assertThat(b.bytes(0, LONG_MESSAGE)).isEqualTo(a.bytes(0, LONG_MESSAGE));
    }

    @Test
    void aBurstDoesNotRunPastItsReceive() {
        connect();
        byte[] behind = b.bytes(5000, LONG_MESSAGE);
        b.pair.receive(1, b.region, 0, 5000);
        a.pair.send(2, a.region, 0, LONG_MESSAGE, SIGNALED);
        run(0);
        assertThat(b.polled()).containsExactly("1 LOC_LEN_ERR");
        assertThat(b.bytes(5000, LONG_MESSAGE)).isEqualTo(behind);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aProbeAtEitherEndSeesEveryPacket(boolean atSender) {
        connect();
        try (Recording recording = new Probe((atSender ? a : b).port, false).record()) {
            a.pair.write(1, a.region, 0, LONG_MESSAGE, b.region.remote(), 0, SIGNALED);
            run(0);
            assertThat(recording.packets())
                    .filteredOn(packet -> packet.payloadBytes() > 0)
                    .hasSize(101);
        }
    }

    @Test
    void faultsStrikeSinglePackets() {
        connect();
        new Faults(Double.MIN_VALUE, 0, 0, 0, 1).injectInto(b.port, () -> nowNs);
        a.pair.write(1, a.region, 0, LONG_MESSAGE, b.region.remote(), 0, SIGNALED);
        run(0);
        assertThat(b.tap.seen).hasSize(101);
    }
}

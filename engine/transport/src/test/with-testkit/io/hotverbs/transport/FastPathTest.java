package io.hotverbs.transport;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.NONE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static io.hotverbs.verbs.SendFlags.SOLICITED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.fabric.link.Faults;
import io.hotverbs.fabric.link.Probe;
import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.Node;
import io.hotverbs.testkit.TwoNodes;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.SharedReceiveQueue;
import io.hotverbs.verbs.admin.Recording;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Headers;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.SendRow;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short path, rows and bursts give what the slow path would, and leave every fault to it. */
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
    void eachSmallOperationLeavesWithItsPostAndKeepsItsFlags() {
        connect();
        postReceives(b, 3);
        RemoteRegion remote = b.region.remote();
        long word = b.word(512);

        a.pair.sendWithImmediate(0, a.region, 0, 7, 0xcafe, INLINE);
        a.pair.writeWithImmediate(1, a.region, 8, 61, remote, 100, -2, NONE);
        a.pair.write(2, a.region, 70, 0, remote, 300, NONE);
        a.pair.send(3, a.region, 80, 3, SOLICITED);
        a.pair.read(4, a.region, 1000, 61, remote, 100, NONE);
        a.pair.fetchAndAdd(5, a.region, 2000, remote, 512, 9, SIGNALED);
        assertThat(a.pair.counters()).containsEntry(Counter.PACKETS_SENT, 6L);
        run(0);

        assertThat(b.tap.trace())
                .containsExactly(
                        "SEND_ONLY_IMMEDIATE 100",
                        "WRITE_ONLY_IMMEDIATE 101",
                        "WRITE_ONLY 102",
                        "SEND_ONLY 103",
                        "READ_REQUEST 104",
                        "FETCH_ADD 105");
        assertThat(b.tap.seen)
                .extracting(packet -> packet.solicited)
                .containsExactly(false, false, false, true, false, false);
        List<String> arrivals = new ArrayList<>();
        b.completions.poll(
                8,
                got -> arrivals.add(
                        got.opcode() + " " + got.length() + " " + (got.hasImmediate() ? got.immediate() : "none")));
        assertThat(arrivals).containsExactly("RECEIVE 7 51966", "RECEIVE_WRITE_WITH_IMMEDIATE 61 -2", "RECEIVE 3 none");
        assertThat(a.polled()).containsExactly("5 FETCH_AND_ADD 8");
        assertThat(a.bytes(1000, 61)).isEqualTo(a.bytes(8, 61));
        assertThat(a.word(2000)).isEqualTo(word);
        assertThat(b.word(512)).isEqualTo(word + 9);
    }

    @Test
    void aSmallRequestDoesNotOvertakeALongOne() {
        connect();
        postReceives(b, 1);

        a.pair.write(1, a.region, 0, LONG_MESSAGE, b.region.remote(), 64, NONE);
        a.pair.send(2, a.region, 0, 8, SIGNALED);
        run(0);

        assertThat(b.tap.trace()).endsWith("WRITE_LAST 200", "SEND_ONLY 201");
        assertThat(a.polled()).containsExactly("2 SEND 8");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReadIsAnsweredInBurstsButNotTheSecondTime(boolean losesBurst) {
        connect();
        if (losesBurst) {
            a.tap.dropOnce(packet -> packet.psn == 133);
        }

        a.pair.read(1, a.region, 0, LONG_MESSAGE, b.region.remote(), 64, SIGNALED);
        settle();

        assertThat(a.polled()).containsExactly("1 READ " + LONG_MESSAGE);
        assertThat(a.bytes(0, LONG_MESSAGE)).isEqualTo(b.bytes(64, LONG_MESSAGE));
        if (losesBurst) {
            assertThat(a.tap.trace()).contains("READ_RESPONSE_FIRST 133", "READ_RESPONSE_MIDDLE 134");
        } else {
            assertThat(a.tap.seen).extracting(packet -> packet.psn).containsExactly(100, 101, 133, 165, 197, 200);
            assertThat(a.pair.counters()).containsEntry(Counter.PACKETS_RECEIVED, 101L);
            assertThat(b.pair.counters()).containsEntry(Counter.PACKETS_SENT, 101L);
        }
    }

    /** Release 0.1.0 accepts bursts, but not these, and never sets the solicited bit of a READ. */
    @Test
    void aReadThatDoesNotAskGetsNoBursts() {
        connect();
        a.port.acceptBursts();
        Route route = a.port.resolve(b.port.address());
        var read = new Packet();
        read.type = PacketType.READ_REQUEST;
        read.destination = b.pair.number();
        read.psn = 100;
        read.address = b.region.address();
        read.remoteKey = b.region.remote().key();
        read.messageLength = LONG_MESSAGE;
        read.encode(route.buffer(), route.claim(read.length()));
        route.commit();
        run(0);

        assertThat(a.tap.seen).hasSize(101);
    }

    @Test
    void aWriteWithImmediateThatFindsNoReceiveWritesNothingYet() {
        connect();
        byte[] before = b.bytes(100, 8);

        a.pair.writeWithImmediate(1, a.region, 0, 8, b.region.remote(), 100, 7, SIGNALED);
        run(0);
        assertThat(b.bytes(100, 8)).isEqualTo(before);

        postReceives(b, 1);
        settle();
        assertThat(b.polled()).containsExactly("0 RECEIVE_WRITE_WITH_IMMEDIATE 8");
        assertThat(b.bytes(100, 8)).isEqualTo(a.bytes(0, 8));
    }

    @Test
    void aWriteWithImmediateAndABadKeyTakesNoSharedReceive() {
        SharedReceiveQueue shared = b.domain.createSharedReceiveQueue(4, 1);
        QueuePair target =
                b.domain.createQueuePair(QueuePairSpec.reliable(b.completions).sharedReceives(shared));
        a.pair.connect(target.endpoint());
        target.connect(a.pair.endpoint());
        shared.receive(7, b.region, 0, 8);
        RemoteRegion remote = b.region.remote();

        a.pair.writeWithImmediate(
                1, a.region, 0, 8, new RemoteRegion(remote.address(), 8, ~remote.key()), 0, 0, SIGNALED);
        run(0);

        assertThat(a.polled()).containsExactly("1 REM_ACCESS_ERR");
        assertThat(b.polled()).as("flushed receives").isEmpty();
    }

    @Test
    void oneAckEndsABatchOfRequestsOfMixedKinds() {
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
    void aBatchStopsAtABufferThatMayNotBeRead() {
        connect();
        run(0);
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
    void aHip08TakesARow() {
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
        long row = route.claim(Headers.BTH_BYTES + 16);
        Headers.writeBth(route.buffer(), row, Headers.head(SendRow.OPCODE, false, 0, b.pair.number()), 100, false);
        route.buffer().set(ValueLayout.JAVA_INT_UNALIGNED, row + Headers.BTH_BYTES, 4);
        route.buffer().set(ValueLayout.JAVA_INT_UNALIGNED, row + Headers.BTH_BYTES + 8, 5);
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
        // Connecting has put the pair in line for a turn, and only one that waits for none sends a row.
        sender.device.step();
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

package io.hotverbs.tidrdma;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.hotverbs.testkit.hfi1.Sent;
import io.hotverbs.testkit.hfi1.TwoCards;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.opa.FlowPsn;
import io.hotverbs.wire.opa.TidPacket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** TID WRITEs that lose nothing. */
class TidWriteTest extends TwoCards {
    @Test
    @DisplayName("scenarios 7 and 10: the 1 MiB WRITE")
    void oneMebibyte() {
        negotiate();
        long copiedBefore = b.context.device().counters().get(Counter.BYTES_COPIED);
        write(1, 0, MIB);

        finishWith("1 WRITE");
        assertThat(Stream.of("TID_WRITE_REQ", "TID_WRITE_DATA", "TID_WRITE_DATA_LAST")
                        .map(name -> wire.all(name).size()))
                .containsExactly(1, 255, 1);
        assertThat(wire.all("TID_WRITE_RESP")).map(offer -> offer.tid().psn).containsExactly(100, 101, 102, 103);
        assertThat(wire.all("TID_ACK")).hasSizeBetween(1, 4);
        TidPacket ack = wire.last("TID_ACK").tid();
        assertThat(List.of(ack.psn, ack.verbsPsn)).containsExactly(0x28FF, 103);
        assertThat(count(far, Counter.HEADERS_HIDDEN)).isEqualTo(256 - 4);
        assertThat(count(far, Counter.TID_SEGMENTS)).isEqualTo(4);
        assertThat(b.context.device().counters()).containsEntry(Counter.BYTES_COPIED, copiedBefore);

        write(2, MIB, SEGMENT);
        write(3, 2 * MIB, SEGMENT - PAGE);

        finishWith("2 WRITE", "3 WRITE");
        assertThat(wire.only("TID_WRITE_RESP 104").tid().flowPsn).isEqualTo(FlowPsn.of(6, 0));
        assertThat(b.context.device().counters()).containsEntry(Counter.BYTES_COPIED, copiedBefore + SEGMENT - PAGE);
    }

    @Test
    @DisplayName("scenario 11: at most 4 segments are mapped")
    void mappedSegments() {
        negotiate();
        var mostEntries = new AtomicInteger();
        beforeRound = () -> mostEntries.accumulateAndGet(b.entriesInUse(), Math::max);
        write(1, 0, 2 * MIB);

        finishWith("1 WRITE");
        assertThat(mostEntries).as("4 entries for each").hasValue(4 * 4);
    }

    @Test
    @DisplayName("scenario 11: a ninth WRITE waits for the first")
    void ninthWrite() {
        negotiate();
        IntStream.range(0, 9).forEach(id -> write(id, (long) id * SEGMENT, SEGMENT));

        finishWith(IntStream.range(0, 9).mapToObj(id -> id + " WRITE").toArray(String[]::new));
        assertThat(wire.lines())
                .containsSubsequence("TID_WRITE_REQ 107", "TID_WRITE_RESP 100", "TID_ACK 5:63", "TID_WRITE_REQ 108");
    }

    @Test
    @DisplayName("scenario 12: the sync point")
    void syncPoint() {
        memoryBytes = 9 * MIB;
        negotiate();
        write(1, 0, 8 * MIB);
        wire.loseAll(packet -> packet.is("TID_WRITE_DATA 5:1983"));
        rest();
        assertThat(wire.last("TID_WRITE_RESP")).hasToString("TID_WRITE_RESP 130");

        wire.inject(wire.only("TID_WRITE_DATA 5:1983"));

        finishWith("1 WRITE");
        assertThat(wire.only("TID_WRITE_DATA 5:1983").sourceOffset()).isEqualTo(31 * SEGMENT - PAGE);
        assertThat(wire.only("TID_WRITE_RESP 131").tid().flowPsn).isEqualTo(FlowPsn.of(6, 0));
    }

    @ParameterizedTest
    @DisplayName("scenario 23, F16, F17: RNR while entries or flows are short")
    @CsvSource({
        "tid.entries, 64, MTU_4096, 0x22, 0x25",
        "tid.flows, 1, MTU_4096, 0x2D, 0x2F",
        "tid.flows, 1, MTU_8192, 0x2F, 0x31"
    })
    void rnrNak(String table, String size, Mtu mtu, int atPlace1, int atPlace2) {
        options.putAll(Map.of(table, size, "page.runs", "1"));
        set(QueuePairAttribute.PATH_MTU, mtu);
        set(QueuePairAttribute.RNR_RETRY, 0);
        List<QueuePair> pairs = Stream.generate(this::negotiate).limit(3).toList();
        for (int id = 0; id < 3; id++) {
            write(pairs.get(id), id, (long) id * SEGMENT, SEGMENT);
        }

        finishWith("0 WRITE", "1 WRITE", "2 WRITE");
        assertThat(wire.all("NAK").subList(0, 2))
                .map(Sent::ordinary)
                .extracting(nak -> nak.psn, nak -> nak.syndrome)
                .containsExactly(tuple(100, atPlace1), tuple(100, atPlace2));
    }

    @Test
    @DisplayName("scenario 23: RNR when a request's ring is full")
    void fullRing() {
        negotiate();
        write(1, 0, 2 * MIB);
        runAlone(b);
        b.port.refusesToSend = true;
        rest();
        b.port.refusesToSend = false;

        finishWith("1 WRITE");
        Packet nak = wire.only("NAK").ordinary();
        assertThat(List.of(nak.psn, nak.syndrome)).containsExactly(107, 0x27);
    }

    @Test
    @DisplayName("scenario 26: a SEND waits for the last TID ACK")
    void sendBehindWrite() {
        negotiate();
        write(1, 0, MIB);
        send(2, MIB, 8, SIGNALED);

        finishWith("1 WRITE", "2 SEND");
        assertThat(wire.lines())
                .endsWith("TID_ACK 5:255", "SEND_ONLY 104", "ACKNOWLEDGE 104")
                .containsOnlyOnce("SEND_ONLY 104");
    }

    @Test
    @DisplayName("G6: a pair has one flow for each role")
    void bothRoles() {
        negotiate();
        var mostFlows = new AtomicInteger();
        beforeRound = () -> mostFlows.accumulateAndGet(a.flowsInUse(), Math::max);
        far.write(1, b.region, 0, 2 * MIB, a.region.remote(), 0, SIGNALED);
        a.expect(0, b, 0, 2 * MIB);
        read(2, 2 * MIB, MIB);

        finishWith("2 READ");
        assertThat(b.polled()).containsExactly("1 WRITE");
        assertThat(mostFlows).hasValue(2);
        assertThat(wire.lines()).noneMatch(line -> line.contains("NAK") || line.contains("RESYNC"));
    }

    @Test
    void aShortLastSegmentFromTwoBuffersLandsInScatteredPages() {
        options.put("page.runs", "5,2,17");
        set(QueuePairAttribute.PATH_MTU, Mtu.MTU_8192);
        negotiate();
        int length = SEGMENT + 3 * PAGE;
        near.newSendBatch()
                .write(1, b.region.remote(), PAGE, SIGNALED)
                .buffer(a.region, MIB, 1001)
                .buffer(a.region, 3, length - 1001)
                .post();
        b.expect(PAGE, a, MIB, 1001);
        b.expect(PAGE + 1001, a, 3, length - 1001);

        finishWith("1 WRITE");
        assertThat(wire.only("TID_WRITE_DATA_LAST 5:33").payload().byteSize()).isEqualTo(PAGE);
    }
}

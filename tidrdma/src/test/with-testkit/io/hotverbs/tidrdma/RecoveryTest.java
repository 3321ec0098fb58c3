package io.hotverbs.tidrdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.testkit.hfi1.Sent;
import io.hotverbs.testkit.hfi1.TwoCards;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.wire.opa.FlowPsn;
import io.hotverbs.wire.opa.TidPacket;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the 1 MiB WRITE gets over losses: NAKs, RESYNCs and both timers. */
class RecoveryTest extends TwoCards {
    private static final String DATA = "TID_WRITE_DATA ";

    private void writeLosing(String... lines) {
        negotiate();
        wire.lose(lines);
        write(1, 0, MIB);
    }

    private Sent firstDataAfter(Sent packet) {
        return wire.after(packet).stream().filter(Sent::isTidData).findFirst().orElseThrow();
    }

    /** Requires a packet to come from this offset, and to go to that offset in an entry of segment 1. */
    private void assertAim(Sent data, long sourceOffset, int entry, int offset) {
        assertThat(data.sourceOffset()).isEqualTo(sourceOffset);
        assertThat(data.tid().tidPair)
                .isEqualTo(wire.first("TID_WRITE_RESP 101").entries().get(entry) >>> 22);
        assertThat(data.tid().tidOffset).isEqualTo(offset);
    }

    private List<Integer> resyncs() {
        return wire.all("TID_RESYNC").stream().map(resync -> resync.tid().psn).toList();
    }

    /** Returns the tid_flow_psn of each answer to a RESYNC. */
    private List<Integer> answers() {
        return wire.all("TID_ACK").stream()
                .map(Sent::tid)
                .filter(ack -> resyncs().contains(ack.psn))
                .map(ack -> ack.flowPsn)
                .toList();
    }

    /** Returns the flow PSNs of the segments' last packets since the last RESYNC. */
    private List<String> segmentEnds() {
        return wire.after(wire.last("TID_RESYNC")).stream()
                .filter(Sent::isTidData)
                .map(Sent::tid)
                .filter(data -> data.ackRequested)
                .map(data -> FlowPsn.toString(data.psn))
                .toList();
    }

    @ParameterizedTest
    @DisplayName("scenario 13, F4: a NAK")
    @CsvSource({"94, 0x285E, 385024, 24576", "88, 0x2858, 360448, 0"})
    void nak(int lost, int nakPsn, long sourceOffset, int offset) {
        writeLosing(DATA + "5:" + lost);

        finishWith("1 WRITE");
        Sent nak = wire.only("TID_NAK");
        assertThat(List.of(nak.tid().psn, nak.tid().verbsPsn, nak.tid().syndrome))
                .containsExactly(nakPsn, 101, 0x60);
        assertAim(firstDataAfter(nak), sourceOffset, 1, offset);
        assertThat(wire.after(nak))
                .filteredOn(Sent::isTidData)
                .map(data -> data.tid().psn)
                .isEqualTo(IntStream.rangeClosed(nakPsn, 0x28FF).boxed().toList());
        assertThat(wire.all("TID_WRITE_REQ")).hasSize(1);
        assertThat(List.of(count(near, Counter.TID_RESENDS), count(near, Counter.TID_RESYNCS)))
                .containsExactly(1L, 0L);
    }

    @Test
    void aNakResetsTheSegmentsOfLaterRequestsToo() {
        negotiate();
        wire.lose(DATA + "5:10");
        IntStream.range(0, 3).forEach(id -> write(id, (long) id * MIB, SEGMENT));

        finishWith("0 WRITE", "1 WRITE", "2 WRITE");
        assertThat(wire.after(wire.only("TID_NAK"))).filteredOn(Sent::isTidData).hasSize(3 * 64 - 10);
        assertThat(resyncs()).isEmpty();
    }

    @ParameterizedTest
    @DisplayName("scenario 14: the RESYNC's PSN")
    @CsvSource({
        "0, 0x7FF, 1",
        "5, 0x2FFF, 6",
        "0x12345, 0x091A2FFF, 0x12346",
        "0xFFFFD, 0x7FFFEFFF, 0xFFFFE",
        "0xFFFFE, 0x7FFFFFFF, 0"
    })
    void resyncPsn(int generation, int psn, int next) {
        options.put("tid.generation", Integer.toString(generation));
        writeLosing("TID_WRITE_DATA_LAST");

        finishWith("1 WRITE");
        assertThat(resyncs()).containsExactly(psn);
        assertThat(segmentEnds()).containsExactly(next + ":63");
    }

    @Test
    @DisplayName("scenario 15: the NAK is lost")
    void lostNak() {
        writeLosing(DATA + "5:94", "TID_NAK");

        finishWith("1 WRITE");
        assertThat(resyncs()).containsExactly(0x2FFF);
        assertThat(answers()).containsExactly(0x285D);
        assertResumesAsGeneration6();
    }

    private void assertResumesAsGeneration6() {
        assertThat(segmentEnds()).containsExactly("6:33", "6:97", "6:161");
        Sent first = firstDataAfter(wire.last("TID_RESYNC"));
        assertThat(first.tid().psn).isEqualTo(0x3000);
        assertAim(first, 385024, 1, 24576);
    }

    @Test
    @DisplayName("scenario 16: a NAK after a RESYNC")
    void nakAfterResync() {
        writeLosing(DATA + "5:94", "TID_NAK", DATA + "6:10");

        finishWith("1 WRITE");
        assertThat(wire.last("TID_NAK").tid().psn).isEqualTo(0x300A);
        assertAim(firstDataAfter(wire.last("TID_NAK")), 425984, 1, 65536);
    }

    @Test
    @DisplayName("scenario 16: a RESYNC after a RESYNC")
    void resyncAfterResync() {
        writeLosing(DATA + "5:94", "TID_NAK", DATA + "6:10", "TID_NAK");

        finishWith("1 WRITE");
        assertThat(resyncs()).containsExactly(0x2FFF, 0x37FF);
        assertThat(answers()).containsExactly(0x285D, 0x3009);
        assertThat(segmentEnds()).containsExactly("7:23", "7:87", "7:151");
        assertAim(wire.only(DATA + "7:0"), 425984, 1, 65536);
    }

    @Test
    @DisplayName("scenario 17, G1, G8: the answer to a RESYNC is lost")
    void lostAnswer() {
        writeLosing(DATA + "5:94", "TID_NAK", "TID_ACK 5:2047");

        finishWith("1 WRITE");
        assertThat(resyncs()).containsExactly(0x2FFF, 0x2FFF);
        assertThat(answers()).containsExactly(0x285D, 0x285D);
        assertResumesAsGeneration6();
    }

    @Test
    @DisplayName("G8: a RESYNC is repeated at the generation's wrap")
    void lostAnswerAtTheWrap() {
        options.put("tid.generation", Integer.toString(0xFFFFE));
        writeLosing("TID_WRITE_DATA_LAST", "TID_ACK 1048575:2047");

        finishWith("1 WRITE");
        assertThat(resyncs()).containsExactly(0x7FFFFFFF, 0x7FFFFFFF);
    }

    @Test
    @DisplayName("G8: a late copy of a RESYNC renumbers nothing")
    void lateResync() {
        writeLosing(DATA + "5:94", "TID_NAK");
        wire.change(DATA + "6:50", data -> {
            wire.inject(wire.only("TID_RESYNC"));
            return data;
        });

        finishWith("1 WRITE");
        assertThat(answers()).hasSize(2);
        assertResumesAsGeneration6();
    }

    @Test
    @DisplayName("scenario 18: the final ACK is lost")
    void lostFinalAck() {
        writeLosing("TID_ACK 5:255");

        finishWith("1 WRITE");
        assertThat(resyncs()).containsExactly(0x2FFF);
        assertThat(answers()).containsExactly(0x28FF);
        assertThat(wire.after(wire.only("TID_RESYNC"))).noneMatch(Sent::isTidData);

        write(2, MIB, SEGMENT);
        finishWith("2 WRITE");
        assertThat(wire.last("TID_WRITE_RESP").tid().flowPsn).isEqualTo(FlowPsn.of(6, 0));
    }

    @Test
    @DisplayName("scenario 19, G1: the last packet is lost")
    void lostLastPacket() {
        writeLosing("TID_WRITE_DATA_LAST");

        finishWith("1 WRITE");
        assertThat(answers()).containsExactly(0x28BF);
        assertThat(wire.only("TID_ACK 5:2047").tid().verbsPsn).isEqualTo(102);
        assertThat(wire.only(DATA + "6:0").sourceOffset()).isEqualTo(786432);
        assertThat(segmentEnds()).containsExactly("6:63");
    }

    @Test
    @DisplayName("scenario 20: both timers run out")
    void silence() throws InterruptedException {
        writeLosing();
        wire.loseAll(packet -> !packet.source().equals(addressOfB));

        runUntil(() -> near.state() == QueuePairState.ERROR);
        assertThat(a.polled()).containsExactly("1 RETRY_EXC_ERR");
        assertThat(wire.all("TID_RESYNC"))
                .map(resync -> resync.timeNs() / 1e3)
                .zipSatisfy(
                        List.of(1, 2, 3, 4, 5, 6, 7),
                        (us, nth) -> assertThat(Math.round(us / nth)).isEqualTo(67109));
        assertThat(b.entriesInUse()).isEqualTo(4 * 4);

        runUntil(() -> far.state() == QueuePairState.ERROR);
        assertThat(wire.nowNs - wire.first("TID_WRITE_RESP").timeNs()).isEqualTo(3758048 * 1000L);
        assertThat(b.context.awaitEvent(Duration.ZERO)).contains(new AsyncEvent(AsyncEvent.Type.QP_FATAL, far));
        b.assertNothingMapped();
    }

    @ParameterizedTest
    @DisplayName("scenario 21, F9: a NAK with an old IB PSN changes nothing")
    @CsvSource({"100, 0", "102, 112"})
    void staleNak(int verbsPsn, int resent) {
        writeLosing();
        wire.loseAll(packet -> packet.isTidData() && packet.sourceOffset() >= 2 * SEGMENT);
        rest();
        Sent ack = wire.only("TID_ACK 5:127");

        wire.inject(ack.with(nak -> {
            nak.syndrome = 0x60;
            nak.psn = 0x2890;
            nak.verbsPsn = verbsPsn;
        }));
        int before = wire.log.size();
        rest();

        assertThat(wire.log).hasSize(before + resent);
        wire.mend();
        finishWith("1 WRITE");
    }

    @Test
    @DisplayName("scenario 22: an offer is lost")
    void lostOffer() {
        writeLosing("TID_WRITE_RESP 102");

        finishWith("1 WRITE");
        assertThat(wire.all("TID_WRITE_REQ")).hasSize(2);
        TidPacket again = wire.only("TID_WRITE_REQ 102").tid();
        assertThat(List.of(again.address - b.region.address(), again.messageLength))
                .containsExactly(524288L, 524288L);
        for (String offer : List.of("TID_WRITE_RESP 102", "TID_WRITE_RESP 103")) {
            assertThat(wire.all(offer))
                    .map(Sent::entries)
                    .containsExactly(
                            wire.first(offer).entries(), wire.first(offer).entries());
        }
    }

    @Test
    @DisplayName("F7: a segment record that is used again remembers no RESYNC")
    void freshSegments() {
        writeLosing(DATA + "5:94", "TID_NAK");
        finishWith("1 WRITE");

        wire.lose(DATA + "7:70", "TID_READ_RESP 5:70");
        write(2, MIB, MIB);
        read(3, 2 * MIB, MIB);

        finishWith("2 WRITE", "3 READ");
        assertThat(firstDataAfter(wire.last("TID_NAK")).sourceOffset()).isEqualTo(MIB + 70 * PAGE);
    }

    @Test
    @DisplayName("F15: a NAK before any segment has completed")
    void firstPacketLost() {
        writeLosing(DATA + "5:0");

        finishWith("1 WRITE");
        assertThat(wire.only("TID_NAK 5:0").tid().verbsPsn).isEqualTo(100);
        assertThat(resyncs()).isEmpty();
    }

    @Test
    @DisplayName("F15, G1: a RESYNC before any data has arrived")
    void allDataLost() {
        writeLosing();
        wire.loseAll(packet -> packet.isTidData() && FlowPsn.generation(packet.tid().psn) == 5);

        finishWith("1 WRITE");
        assertThat(answers()).containsExactly(0x27FF);
        assertThat(wire.only("TID_ACK 5:2047").tid().verbsPsn).isEqualTo(99);
        assertThat(segmentEnds()).containsExactly("6:63", "6:127", "6:191", "6:255");
    }

    @Test
    @DisplayName("F18: an answer from an older generation credits no packets")
    void nothingBetweenResyncs() {
        writeLosing(DATA + "5:94", "TID_NAK");
        wire.loseAll(packet -> packet.isTidData() && FlowPsn.generation(packet.tid().psn) == 6);

        finishWith("1 WRITE");
        assertThat(answers()).containsExactly(0x285D, 0x285D);
        assertAim(wire.only(DATA + "7:0"), 385024, 1, 24576);
    }

    @Test
    @DisplayName("G4: an ACK from a flow with a lower generation retires earlier segments")
    void changeOfFlow() {
        moveToAnotherFlowWithAnAckLost();

        finishWith("4 WRITE", "3 WRITE", "5 WRITE");
        assertThat(wire.lines()).containsSubsequence("TID_WRITE_DATA_LAST 7:63", "TID_WRITE_DATA_LAST 5:63");
        assertThat(resyncs()).isEmpty();
    }

    /** The driver drops this RESYNC, since it asks for neither the flow's generation nor the next. */
    @Test
    void aResyncFromARequesterThatMissedTheNewFlowIsAnswered() {
        wire.lose("TID_WRITE_RESP 103", "TID_WRITE_RESP 103");
        moveToAnotherFlowWithAnAckLost();

        finishWith("4 WRITE", "3 WRITE", "5 WRITE");
        assertThat(resyncs()).containsExactly(FlowPsn.resyncFrom(7));
    }

    /** Has WRITE 3 arrive on flow 0, and then the same pair's WRITE 5 find that flow taken. */
    private void moveToAnotherFlowWithAnAckLost() {
        QueuePair other = negotiate();
        negotiate();
        wire.lose("TID_ACK 7:63");
        for (int id = 1; id <= 3; id++) {
            write(id, (long) id * SEGMENT, SEGMENT);
            rest();
        }
        assertThat(a.polled()).containsExactly("1 WRITE", "2 WRITE");
        write(other, 4, 4L * SEGMENT, SEGMENT);
        write(5, 5L * SEGMENT, SEGMENT);
    }

    /** The READ's timer is 64 timeouts, and the responder would give the WRITE behind it up after 56. */
    @Test
    void aWriteOutlastsTheRecoveryOfAReadBeforeIt() {
        negotiate();
        wire.lose("TID_READ_RESP 5:63", "TID_READ_RESP 5:63");
        read(1, MIB, SEGMENT);
        write(2, 0, SEGMENT);

        finishWith("1 READ", "2 WRITE");
        assertThat(wire.last("TID_READ_REQ").timeNs()).isEqualTo(64 * TIMEOUT_NS);
    }

    @Test
    void aWriteOutlastsAnOrdinaryReadThatGetsOnSlowly() {
        negotiate();
        wire.loseAll(packet -> packet.name().startsWith("READ_RESPONSE")
                && packet.ordinary().psn > 100 + packet.timeNs() / TIMEOUT_NS);
        read(1, MIB + 8, SEGMENT);
        write(2, 0, SEGMENT);

        finishWith("1 READ", "2 WRITE");
        assertThat(wire.first("TID_WRITE_DATA").timeNs()).isEqualTo(63 * TIMEOUT_NS);
    }
}

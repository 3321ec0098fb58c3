package io.hotverbs.tidrdma;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.testkit.hfi1.Sent;
import io.hotverbs.testkit.hfi1.TwoCards;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.SendFlags;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TidReadTest extends TwoCards {
    private List<Integer> requests() {
        return wire.all("TID_READ_REQ").stream()
                .map(request -> request.tid().psn)
                .toList();
    }

    @ParameterizedTest
    @DisplayName("scenario 7: a READ takes a PSN for each packet")
    @CsvSource({"MTU_4096, 164, 228, 292, 256", "MTU_8192, 132, 164, 196, 128"})
    void psns(Mtu mtu, int second, int third, int fourth, int psns) {
        set(QueuePairAttribute.PATH_MTU, mtu);
        negotiate();
        read(1, 0, MIB);
        write(2, MIB, 8);

        finishWith("1 READ", "2 WRITE");
        assertThat(requests()).containsExactly(100, second, third, fourth);
        assertThat(wire.only("WRITE_ONLY").ordinary().psn).isEqualTo(100 + psns);
        assertThat(count(near, Counter.HEADERS_HIDDEN)).isEqualTo(psns - 4);
        assertThat(a.context.device().counters()).containsEntry(Counter.BYTES_COPIED, 0L);
    }

    @ParameterizedTest
    @DisplayName("scenario 11: segments in flight")
    @CsvSource({"16, 6", "2, 2"})
    void segmentsInFlight(int readLimit, int segments) {
        set(QueuePairAttribute.MAX_QP_RD_ATOMIC, readLimit);
        negotiate();
        read(1, 0, 2 * MIB);
        runAlone(a);

        assertThat(requests()).hasSize(segments);
        finishWith("1 READ");
    }

    @ParameterizedTest
    @DisplayName("scenario 24, F14: one loss costs one retry, however many packets come after it")
    @ValueSource(ints = {2, Integer.MAX_VALUE})
    void oneLoss(int capacity) {
        set(QueuePairAttribute.RETRY_CNT, 1);
        negotiate();
        wire.capacity = capacity;
        wire.lose("TID_READ_RESP 5:74");
        read(1, 0, MIB);

        finishWith("1 READ");
        assertThat(requests()).containsExactly(100, 164, 228, 292, 164, 228, 292);
        for (int psn : List.of(164, 228, 292)) {
            assertThat(wire.first("TID_READ_REQ " + psn)
                            .bytes()
                            .mismatch(wire.last("TID_READ_REQ " + psn).bytes()))
                    .isEqualTo(-1);
        }
        assertThat(wire.all("TID_READ_RESP 5:64")).hasSize(2);
        assertThat(wire.log.getLast().timeNs()).isZero();
    }

    @Test
    @DisplayName("scenario 24: with no retry to spend, one loss is fatal")
    void noRetry() {
        set(QueuePairAttribute.RETRY_CNT, 0);
        negotiate();
        wire.lose("TID_READ_RESP 5:74");
        read(1, 0, MIB);
        rest();

        assertThat(a.polled()).containsExactly("1 RETRY_EXC_ERR");
        a.assertNothingMapped();
    }

    @Test
    @DisplayName("scenario 24: the timer is 64 timeouts")
    void timer() {
        negotiate();
        wire.lose("TID_READ_RESP 5:255");
        read(1, 0, MIB);

        finishWith("1 READ");
        assertThat(wire.last("TID_READ_REQ 292").timeNs()).isEqualTo(64 * TIMEOUT_NS);
    }

    @Test
    @DisplayName("scenario 24, F4: what the adapter had counted before the gap is not needed again")
    void resentPacketsBeforeTheGap() {
        negotiate();
        wire.lose("TID_READ_RESP 5:74");
        read(1, 0, MIB);
        runAlone(b);
        IntStream.rangeClosed(64, 73).forEach(sequence -> wire.lose("TID_READ_RESP 5:" + sequence));

        finishWith("1 READ");
        assertThat(requests()).hasSize(7);
    }

    @Test
    @DisplayName("F8: after a gap, later segments finish nothing")
    void laterSegments() {
        negotiate();
        wire.lose("TID_READ_RESP 5:63");
        read(1, 0, MIB);
        runAlone(b);
        runAlone(a);

        assertThat(count(near, Counter.TID_SEGMENTS)).isZero();
        assertThat(a.entriesInUse()).isEqualTo(4 * 4);
        finishWith("1 READ");
    }

    @ParameterizedTest
    @DisplayName("F10: a flagged response counts only if its IB PSN is outstanding")
    @CsvSource({"99, 1", "111, 2", "164, 1"})
    void flaggedResponse(int verbsPsn, int requests) {
        negotiate();
        wire.loseAll(Sent::isTidData);
        read(1, 0, SEGMENT);
        rest();

        wire.inject(wire.only("TID_READ_RESP 5:11").with(packet -> packet.verbsPsn = verbsPsn));
        rest();

        assertThat(requests()).hasSize(requests);
        wire.mend();
        finishWith("1 READ");
    }

    /** Left to the timer, as the driver leaves it, this would take 64 timeouts. */
    @Test
    void aSecondLossIsAskedForAtOnce() {
        set(QueuePairAttribute.RETRY_CNT, 1);
        negotiate();
        wire.lose("TID_READ_RESP 5:74", "TID_READ_RESP 5:74");
        read(1, 0, MIB);

        finishWith("1 READ");
        assertThat(wire.log.getLast().timeNs()).isZero();
    }

    @Test
    @DisplayName("scenario 26: a fenced TID READ goes at once behind another, and a fenced SEND waits")
    void fences() {
        negotiate();
        read(1, 0, SEGMENT);
        read(2, MIB, SEGMENT, SIGNALED.and(SendFlags.FENCE));
        send(3, 2 * MIB, 8, SIGNALED.and(SendFlags.FENCE));

        finishWith("1 READ", "2 READ", "3 SEND");
        assertThat(wire.lines())
                .startsWith("TID_READ_REQ 100", "TID_READ_REQ 164")
                .endsWith("TID_READ_RESP 5:127", "SEND_ONLY 228", "ACKNOWLEDGE 228");
    }

    /** Otherwise the first READ could see the WRITE, though a fence stands between them. */
    @Test
    void aWriteBehindAFencedTidReadWaitsForTheReadsBeforeTheFence() {
        negotiate();
        read(1, 0, SEGMENT);
        read(2, MIB, SEGMENT, SIGNALED.and(SendFlags.FENCE));
        near.write(3, a.region, 2 * MIB, 8, b.region.remote(), SEGMENT - 8, SIGNALED);
        b.expect(SEGMENT - 8, a, 2 * MIB, 8);

        finishWith("1 READ", "2 READ", "3 WRITE");
    }

    @Test
    void aTidReadWaitsForAnOrdinaryOne() {
        negotiate();
        read(1, 0, 8);
        read(2, MIB, SEGMENT);

        finishWith("1 READ", "2 READ");
        assertThat(wire.lines()).startsWith("READ_REQUEST 100", "READ_RESPONSE_ONLY 100", "TID_READ_REQ 101");
    }

    @Test
    void readersThatFindNoFlowAreServedInTurn() {
        options.put("tid.flows", "1");
        List<QueuePair> pairs = Stream.generate(this::negotiate).limit(3).toList();
        for (int id = 0; id < 3; id++) {
            near = pairs.get(id);
            read(id, (long) id * MIB, (3L - id) * SEGMENT);
        }

        finishWith("0 READ", "1 READ", "2 READ");
        assertThat(wire.all("NAK")).isEmpty();
    }

    @Test
    void aReadThatIsHeldInSqdKeepsNoFlowFromOthers() {
        options.put("tid.flows", "1");
        QueuePair held = negotiate();
        negotiate();
        read(1, 0, SEGMENT);
        held.read(2, a.region, MIB, SEGMENT, b.region.remote(), MIB, SIGNALED);
        move(held, QueuePairState.SQD);
        read(3, SEGMENT, SEGMENT);
        finishWith("1 READ", "3 READ");

        move(held, QueuePairState.RTS);
        a.expect(MIB, b, MIB, SEGMENT);
        finishWith("2 READ");
    }
}

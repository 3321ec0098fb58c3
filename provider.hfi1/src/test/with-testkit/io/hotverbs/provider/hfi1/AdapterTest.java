package io.hotverbs.provider.hfi1;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.provider.hfi1.adapter.HeaderQueue;
import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.PlainSource;
import io.hotverbs.testkit.hfi1.Sent;
import io.hotverbs.testkit.hfi1.TwoCards;
import io.hotverbs.transport.tid.Arrival;
import io.hotverbs.verbs.Counter;
import io.hotverbs.wire.opa.FlowPsn;
import io.hotverbs.wire.opa.TidPacket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The adapter, and not the driver, decides what software sees. The tests clear bits in its flow table that the driver always sets. */
class AdapterTest extends TwoCards {
    private static final long SUPPRESS_HEADERS = 1L << 33;
    private static final long KEEP_AFTER_SEQUENCE_ERROR = 1L << 34;
    private static final long KEEP_HEADER_ON_GENERATION_ERROR = 1L << 35;

    private long[] flowsOfB = {};

    private void negotiateWith(long bit, boolean isSet) {
        negotiate();
        b.device.handover().to(new PlainSource((card, host) -> {
            flowsOfB = host.cardMemory().words("flows of context 1", 32);
            return Model.HFI1.provider().attach(card, host);
        }));
        beforeRound = () -> Arrays.setAll(flowsOfB, flow -> isSet ? flowsOfB[flow] : flowsOfB[flow] & ~bit);
    }

    @ParameterizedTest
    @CsvSource({"true, 63", "false, 0"})
    void headersAreHiddenOnlyOnAFlowThatSuppressesThem(boolean isSet, int hidden) {
        negotiateWith(SUPPRESS_HEADERS, isSet);
        write(1, 0, SEGMENT);

        finishWith("1 WRITE");
        assertThat(count(far, Counter.HEADERS_HIDDEN)).isEqualTo(hidden);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void packetsAfterAGapArePlacedAndShownOnlyOnAFlowThatKeepsThem(boolean isSet) {
        negotiateWith(KEEP_AFTER_SEQUENCE_ERROR, isSet);
        wire.lose("TID_WRITE_DATA 5:3");
        write(1, 0, SEGMENT);

        rest();

        assertThat(b.isUntouched(4 * PAGE, PAGE)).isEqualTo(!isSet);
        assertThat(wire.all("TID_ACK").isEmpty()).isEqualTo(!isSet);
        finishWith("1 WRITE");
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 1"})
    void aStalePacketIsShownOnlyOnAFlowThatKeepsItsHeader(boolean isSet, int hidden) {
        negotiateWith(KEEP_HEADER_ON_GENERATION_ERROR, isSet);
        wire.loseAll(Sent::isTidData);
        write(1, 0, SEGMENT);
        rest();

        wire.inject(wire.first("TID_WRITE_DATA").with(packet -> packet.psn = FlowPsn.of(4, 0)));
        rest();

        assertThat(count(far, Counter.HEADERS_HIDDEN)).isEqualTo(hidden);
        assertThat(b.isUntouched(0, PAGE)).isTrue();
    }

    @Test
    void aHeaderWaitsForOneWithIntrOrForFifteenMore() {
        List<Integer> seen = new ArrayList<>();
        var queue = new HeaderQueue((header, _) -> seen.add(header.psn));
        var packet = new TidPacket();
        List<Integer> counts = new ArrayList<>();
        for (int psn = 0; psn < 19; psn++) {
            packet.psn = psn;
            packet.urgent = psn == 2;
            queue.add(packet, Arrival.IN_SEQUENCE);
            counts.add(seen.size());
        }

        assertThat(counts).startsWith(0, 0, 3).endsWith(3, 19);
        assertThat(seen).isSorted().doesNotHaveDuplicates();
    }
}

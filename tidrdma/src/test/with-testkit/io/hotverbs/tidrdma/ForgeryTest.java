package io.hotverbs.tidrdma;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.testkit.hfi1.Sent;
import io.hotverbs.testkit.hfi1.Station;
import io.hotverbs.testkit.hfi1.TwoCards;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.wire.opa.FlowPsn;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Data packets that are not what the receiver has asked for. */
class ForgeryTest extends TwoCards {
    /** Maps the second segment of b's memory for a WRITE whose data is lost, and returns its first packet. */
    private Sent offerOneSegment() {
        wire.loseAll(Sent::isTidData);
        near.write(1, a.region, SEGMENT, SEGMENT, b.region.remote(), SEGMENT, SIGNALED);
        rest();
        return wire.last("TID_WRITE_DATA 5:0");
    }

    private void deliver(Sent packet) {
        wire.inject(packet);
        runAlone(b);
    }

    private void assertTheWriteStillSucceeds() {
        wire.mend();
        b.expect(SEGMENT, a, SEGMENT, SEGMENT);
        finishWith("1 WRITE");
    }

    @Test
    void aWrongJobKeyContextGenerationOrFlowWritesNothing() {
        negotiate();
        Sent genuine = offerOneSegment();

        for (int other = 1; other < 32; other++) {
            int bits = other;
            deliver(genuine.with(packet -> packet.jobKey ^= bits));
            deliver(genuine.with(packet -> packet.jobKey ^= bits << 11));
            deliver(genuine.with(packet -> packet.destination ^= bits));
            deliver(genuine.with(packet -> packet.destination ^= bits << 11));
            deliver(genuine.with(packet -> packet.psn ^= bits << 11));
        }
        deliver(genuine.with(packet -> packet.psn = FlowPsn.of(FlowPsn.UNUSED, 0)));

        b.assertMemoryAsExpected();
        deliver(genuine);
        assertThat(b.isUntouched(SEGMENT, PAGE)).isFalse();
        assertTheWriteStillSucceeds();
    }

    @Test
    @DisplayName("F13: a forged entry or offset writes nothing outside the segment, and stops nobody")
    void forgedEntries() {
        QueuePair neighbour = negotiate();
        negotiate();
        wire.loseAll(Sent::isTidData);
        neighbour.write(2, a.region, 0, SEGMENT, b.region.remote(), 0, SIGNALED);
        Sent genuine = offerOneSegment();

        for (int pair : List.of(0, 1, 2, 3, 4, 511, 1023)) {
            for (int control = 0; control < 4; control++) {
                for (int offset : List.of(
                        0,
                        64,
                        7 * PAGE,
                        23 * PAGE + 64,
                        24 * PAGE,
                        39 * PAGE,
                        39 * PAGE + 64,
                        40 * PAGE,
                        0x7fff * 64)) {
                    for (int sequence : List.of(0, 7, 23, 24, 63, 64)) {
                        deliver(aimed(genuine, pair, control, offset, sequence));
                    }
                }
            }
        }

        assertThat(b.isUntouched(0, SEGMENT)).isTrue();
        assertThat(b.isUntouched(SEGMENT, SEGMENT)).isFalse();
        assertThat(b.isUntouched(2 * SEGMENT, memoryBytes - 2 * SEGMENT)).isTrue();
        assertThat(far.state()).isEqualTo(QueuePairState.RTS);
    }

    private static Sent aimed(Sent genuine, int pair, int control, int offset, int sequence) {
        return genuine.with(packet -> {
            packet.tidPair = pair;
            packet.tidControl = control;
            packet.tidOffset = offset;
            packet.psn += sequence;
        });
    }

    @Test
    @DisplayName("F13: a WRITE gets over a TID error")
    void tidError() {
        negotiate();
        deliver(offerOneSegment().with(packet -> packet.tidPair = 9));

        b.assertMemoryAsExpected();
        assertTheWriteStillSucceeds();
    }

    @ParameterizedTest
    @DisplayName("scenario 21, F11, F12: data that is replayed after the completion does nothing")
    @ValueSource(strings = {"WRITE", "READ"})
    void replay(String verb) {
        negotiate();
        if (verb.equals("WRITE")) {
            write(1, 0, MIB);
        } else {
            read(1, 0, MIB);
        }
        finishWith("1 " + verb);
        Stream.of(a, b).forEach(Station::restoreMemory);

        List<Sent> data = wire.log.stream().filter(Sent::isTidData).toList();
        wire.log.clear();
        data.forEach(wire::inject);

        finishWith();
        assertThat(data).hasSize(256);
        assertThat(wire.log).isEmpty();
        assertThat(List.of(near.state(), far.state())).containsOnly(QueuePairState.RTS);
    }

    /** It has the flow's generation and a valid entry, so an adapter that checks only those would place it. */
    @Test
    void aLatePacketDoesNotLandInAnEntryThatALaterSegmentHasNow() {
        negotiate();
        wire.change("TID_WRITE_DATA_LAST", last -> {
            wire.inject(wire.first("TID_WRITE_DATA 5:0"));
            return last;
        });
        write(1, 0, 5 * SEGMENT);

        finishWith("1 WRITE");
        assertThat(wire.only("TID_WRITE_RESP 104").entries())
                .isEqualTo(wire.only("TID_WRITE_RESP 100").entries());
    }
}

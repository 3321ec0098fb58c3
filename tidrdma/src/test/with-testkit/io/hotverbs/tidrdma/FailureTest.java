package io.hotverbs.tidrdma;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.testkit.hfi1.Sent;
import io.hotverbs.testkit.hfi1.Station;
import io.hotverbs.testkit.hfi1.TwoCards;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.RemoteRegion;
import java.lang.foreign.Arena;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that are refused, keys that are revoked, and pairs that enter the error state in mid-transfer. */
class FailureTest extends TwoCards {
    @ParameterizedTest
    @DisplayName("scenario 25: a READ_REQ with a bad length")
    @ValueSource(longs = {0, 4097, 266240})
    void badLength(long length) {
        assertReadIsInvalid(request -> request.with(packet -> packet.messageLength = length));
    }

    @Test
    @DisplayName("scenario 25: a READ_REQ with an empty entry")
    void emptyEntry() {
        assertReadIsInvalid(FailureTest::withEmptyEntry);
    }

    private static Sent withEmptyEntry(Sent packet) {
        Sent copy = packet.copy();
        copy.payload().set(JAVA_BYTE, 0, (byte) 0);
        copy.payload().set(JAVA_BYTE, 4, (byte) 64);
        return copy;
    }

    private void assertReadIsInvalid(UnaryOperator<Sent> change) {
        negotiate();
        wire.change("TID_READ_REQ", change);
        near.read(1, a.region, 0, SEGMENT, b.region.remote(), 0, SIGNALED);

        finishWith("1 REM_INV_REQ_ERR");
        assertThat(wire.only("NAK 100").ordinary().syndrome).isEqualTo(0x61);
        assertThat(far.state()).isEqualTo(QueuePairState.ERROR);
    }

    @Test
    void anOfferWithAnEmptyEntryFailsTheWrite() {
        negotiate();
        wire.change("TID_WRITE_RESP", FailureTest::withEmptyEntry);
        near.write(1, a.region, 0, SEGMENT, b.region.remote(), 0, SIGNALED);

        finishWith("1 BAD_RESP_ERR");
    }

    private RemoteRegion withWrongKey() {
        return new RemoteRegion(
                b.region.address(), b.region.length(), b.region.remote().key() ^ 1);
    }

    @ParameterizedTest
    @DisplayName("scenario 25, G3: a wrong key gets its NAK")
    @ValueSource(booleans = {true, false})
    void wrongKey(boolean reads) {
        negotiate();
        if (reads) {
            near.read(1, a.region, 0, MIB, withWrongKey(), 0, SIGNALED);
        } else {
            near.write(1, a.region, 0, MIB, withWrongKey(), 0, SIGNALED);
        }

        finishWith("1 REM_ACCESS_ERR");
        assertThat(wire.only("NAK 100").ordinary().syndrome).isEqualTo(0x62);
        assertThat(wire.lines()).first().asString().startsWith("TID_");
    }

    /** The requests go at once, so a NAK for the second would otherwise end the first before its data had left. */
    @Test
    void aGoodWriteBeforeARefusedOneSucceeds() {
        negotiate();
        write(1, 0, MIB);
        near.write(2, a.region, MIB, MIB, withWrongKey(), MIB, SIGNALED);

        finishWith("1 WRITE", "2 REM_ACCESS_ERR");
    }

    @Test
    @DisplayName("F3: no data lands in a region that was closed after the last offer")
    void targetClosed() {
        negotiate();
        MemoryRegion target = b.register();
        near.write(1, a.region, 0, MIB, target.remote(), 0, SIGNALED);
        runAlone(b);
        assertThat(wire.all("TID_WRITE_RESP")).hasSize(4);

        target.close();

        finishWith("1 REM_ACCESS_ERR");
    }

    @Test
    void noDataLandsInTheClosedBufferOfARead() {
        negotiate();
        MemoryRegion buffer = a.register();
        near.read(1, buffer, 0, MIB, b.region.remote(), 0, SIGNALED);
        runAlone(a);

        buffer.close();

        finishWith("1 LOC_PROT_ERR");
    }

    @ParameterizedTest
    @DisplayName("F1, F2, G7: in the error state each request completes once, both legs stop, and all is free")
    @ValueSource(ints = {1, 3, 6, 100, 262, 270, 300, 500})
    void errorInMidTransfer(int packets) {
        negotiate();
        a.port.allowance = packets;
        beforeRound = () -> {
            if (a.port.allowance == 0) {
                a.port.allowance = Integer.MAX_VALUE;
                move(near, QueuePairState.ERROR);
                a.assertNothingMapped();
                wire.log.clear();
            }
        };
        write(1, 0, MIB);
        read(2, MIB, MIB);
        write(3, 2 * MIB, MIB);
        settle();

        assertThat(a.polled())
                .containsExactly(packets < 270 ? "1 WR_FLUSH_ERR" : "1 WRITE", "2 WR_FLUSH_ERR", "3 WR_FLUSH_ERR");
        assertThat(wire.log.stream().filter(packet -> !packet.source().equals(addressOfB)))
                .isEmpty();
        b.assertNothingMapped();

        Stream.of(a, b).forEach(Station::restoreMemory);
        Stream.of(near, far).forEach(pair -> move(pair, QueuePairState.RESET));
        join(97);
        greet();
        write(4, 0, MIB);
        finishWith("4 WRITE");
        assertThat(wire.all("TID_WRITE_DATA")).hasSize(255);
    }

    @Test
    @DisplayName("G7: a pair in error gives up its flow, and its place in the queue")
    void errorServesTheWaiters() {
        options.put("tid.flows", "1");
        QueuePair holder = negotiate();
        QueuePair waiter = negotiate();
        negotiate();
        wire.loseAll(_ -> true);
        holder.read(1, a.region, MIB, SEGMENT, b.region.remote(), 0, SIGNALED);
        waiter.read(2, a.region, MIB, SEGMENT, b.region.remote(), 0, SIGNALED);
        read(3, 0, SEGMENT);
        rest();
        assertThat(wire.log).hasSize(1);
        wire.mend();

        move(waiter, QueuePairState.ERROR);
        move(holder, QueuePairState.ERROR);

        finishWith("2 WR_FLUSH_ERR", "1 WR_FLUSH_ERR", "3 READ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"all data", "the first packet"})
    void aWriteThatCanNeverLandRunsOutOfRetries(String lost) {
        negotiate();
        wire.loseAll(packet -> packet.isTidData() && (lost.equals("all data") || packet.sourceOffset() == 0));
        write(1, 0, MIB);
        settle();

        assertThat(a.polled()).containsExactly("1 RETRY_EXC_ERR");
        assertThat(wire.all("TID_RESYNC")).hasSize(7);
        b.assertNothingMapped();
    }

    @ParameterizedTest
    @CsvSource({"true, LOC_PROT_ERR", "false, REM_ACCESS_ERR"})
    void memoryThatWasFreedUnderItsRegionGivesAProtectionError(boolean reads, String status) {
        negotiate();
        MemoryRegion freed;
        try (Arena arena = Arena.ofShared()) {
            freed = (reads ? a : b).domain.register(arena.allocate(MIB, PAGE), Access.LOCAL_WRITE, Access.REMOTE_WRITE);
        }
        if (reads) {
            near.read(1, freed, 0, MIB, b.region.remote(), 0, SIGNALED);
        } else {
            near.write(1, a.region, 0, MIB, freed.remote(), 0, SIGNALED);
        }

        rest();
        assertThat(a.polled()).as("without waiting for a timer").containsExactly("1 " + status);
        finishWith();
    }
}

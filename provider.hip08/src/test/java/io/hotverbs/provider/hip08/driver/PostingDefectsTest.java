package io.hotverbs.provider.hip08.driver;

import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.provider.hip08.abi.SendWqeReader;
import io.hotverbs.provider.hip08.driver.Calls.Posted;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the first hip08 patches for rdma-core got wrong in creating and posting. Each test has its defect's number. */
class PostingDefectsTest extends DriverBench {

    private final Hip08QueuePair pair = connected();

    @Test
    void d01TooMuchInlineDataLeavesEarlierRequestsRungAndTheQueueUsable() {
        assertThat(send(pair, request(1, Opcode.SEND, INLINE, 32), request(2, Opcode.SEND, INLINE, 33)))
                .isEqualTo(new Posted(Calls.INVALID, 1));
        assertThat(lastDoorbell()).isEqualTo(0x1_0001_2345L);
        assertThat(send(pair, request(3, Opcode.SEND, INLINE, 1))).isEqualTo(Posted.ALL);
        assertThat(lastDoorbell()).isEqualTo(0x2_0001_2345L);
    }

    @Test
    void d02AFullQueueAndABadRequestAreToldApartAndBlamed() {
        assertThat(Calls.send(pair, requests(DEPTH + 1))).isEqualTo(new Posted(Calls.FULL, DEPTH));
        assertThat(Calls.receive(pair, requests(DEPTH + 1))).isEqualTo(new Posted(Calls.FULL, DEPTH));
        assertThat(Calls.send(pair, requests(1, new long[7]))).isEqualTo(new Posted(Calls.INVALID, 0));
        assertThat(Calls.receive(pair, requests(1, new long[4]))).isEqualTo(new Posted(Calls.INVALID, 0));
    }

    @Test
    void d03AllTwentyFourBitsOfAQueueNumberReachTheDoorbell() {
        Calls.send(connected(0xfedcba, 0), requests(1));
        assertThat(lastDoorbell()).isEqualTo(0x1_00fe_dcbaL);
    }

    @Test
    void d04ExtendedBuffersWrapToTheFirstEntryAndSpareTheReceiveQueue() {
        churn(pair, 85, 1, 1, 1, 1, 1);
        Calls.send(pair, requests(1, 11, 12, 13, 14, 15));

        assertThat(wqe(pair, 85).getInt(16)).isEqualTo(255);
        assertThat(IntStream.of(255, 0, 1)
                        .map(slot -> bytes(pair.writer.extended.entry(slot)).getInt(0)))
                .containsExactly(13, 14, 15);
        assertThat(pair.receives.ring.memory.toArray(JAVA_BYTE)).containsOnly(0);
    }

    @Test
    void d06AnAtomicHasItsTargetItsOperandsAndOneBufferAndIsNeverInline() {
        WorkRequest atomic = request(1, Opcode.COMPARE_AND_SWAP, INLINE, 8, 8);
        atomic.remoteKey = 0x77;
        atomic.remoteAddress = 0x8800;
        atomic.swapOrAdd = 5;
        atomic.compare = 4;
        send(pair, atomic);

        ByteBuffer wqe = wqe(pair, 0);
        assertThat(wqe.get(15)).isEqualTo((byte) 1);
        assertThat(wqe.getInt(20)).isEqualTo(0x77);
        assertThat(IntStream.of(24, 32, 40, 48, 56).mapToLong(wqe::getLong))
                .containsExactly(0x8800L, 0x1_0000_0008L, 0x1000L, 5L, 4L);
    }

    @Test
    void d07OnlyAModifyThatSucceedsSetsTheServiceLevel() {
        pair.configure(QueuePairAttributes.NONE.with(QueuePairAttribute.SERVICE_LEVEL, 5), null);
        pair.moveTo(QueuePairState.RTS);
        pair.configure(QueuePairAttributes.NONE.with(QueuePairAttribute.SERVICE_LEVEL, 2), null);
        assertThat(Calls.errnoOf(() -> pair.moveTo(QueuePairState.SQD))).isEqualTo(Calls.INVALID);

        Calls.send(pair, requests(1));
        assertThat(lastDoorbell() >>> 48).isEqualTo(5);
    }

    @Test
    void d08TheOwnerBitFollowsEachRequestsOwnLap() {
        churn(pair, DEPTH - 2);
        Calls.send(pair, requests(4));
        assertThat(IntStream.of(62, 63, 0, 1).map(slot -> wqe(pair, slot).get(0) & 0x80))
                .containsExactly(0x80, 0x80, 0, 0);
    }

    @Test
    void d09EmptyBuffersAreDropped() {
        Calls.send(pair, requests(1, 0, 20, 0, 40, 0));

        ByteBuffer wqe = wqe(pair, 0);
        assertThat(wqe.get(15)).isEqualTo((byte) 2);
        assertThat(IntStream.of(4, 32, 36, 48, 52).map(wqe::getInt)).containsExactly(60, 20, 2, 40, 4);
        assertThat(pair.writer.cursor).isZero();
    }

    @Test
    void d10AReceiveEndsInATerminatorEvenWhenItHasTheMostBuffers() {
        Calls.receive(
                pair, List.of(request(1, Opcode.SEND, SIGNALED, 0, 9), request(2, Opcode.SEND, SIGNALED, 1, 2, 3)));

        assertThat(bytes(pair.receives.ring.entry(0)).getLong(16)).isEqualTo(0x8000_0000L);
        assertThat(bytes(pair.receives.ring.entry(1)).getLong(48)).isEqualTo(0x8000_0000L);
    }

    @Test
    void d11PostsInTheErrorStateAreTakenAndFlushed() {
        pair.moveTo(QueuePairState.ERROR);
        kernel.flushes.clear();

        assertThat(Calls.send(pair, requests(1))).isEqualTo(Posted.ALL);
        assertThat(Calls.receive(pair, requests(1))).isEqualTo(Posted.ALL);
        assertThat(kernel.flushes).hasSize(2).containsOnly(new StubKernel.Flush(PAIR, true));
    }

    @Test
    void d13AnInlineReadIsRefused() {
        assertThat(send(pair, request(1, Opcode.READ, INLINE, 8))).isEqualTo(new Posted(Calls.INVALID, 0));
    }

    @Test
    void d14ImmediatesKeysAndBuffersAreLittleEndianNumbers() {
        WorkRequest request = request(1, Opcode.SEND_WITH_IMMEDIATE, SIGNALED, 0x0102);
        request.immediate = 0x11223344;
        send(pair, request);
        Calls.receive(pair, requests(2));
        complete(0x42, 0, PAIR, 0).put(4, new byte[] {0x44, 0x33, 0x22, 0x11});
        complete(0x43, 0, PAIR, 1).put(4, new byte[] {0x44, 0x33, 0x22, 0x11});

        String wqe = HexFormat.of().formatHex(pair.sends.ring.entry(0).toArray(JAVA_BYTE));
        assertThat(wqe.substring(16, 24)).isEqualTo("44332211");
        assertThat(wqe.substring(64, 96)).isEqualTo("02010000" + "01000000" + "0010000000000000");
        assertThat(poll()).extracting(CompletionEntry::immediate).containsExactly(0x11223344, 0x11223344);
    }

    @Test
    void d15AnUnknownOpcodeIsRefusedAndMovesNothing() {
        assertThat(send(pair, request(1, Opcode.FAST_REGISTER, SIGNALED))).isEqualTo(new Posted(Calls.INVALID, 0));
        assertThat(pair.sends.head).isZero();
        assertThat(kernel.stores).isEmpty();
    }

    @Test
    void d16NoDatagramPairCanBeCreated() {
        assertThat(driver.supports(Capability.DATAGRAMS)).isFalse();
        assertThat(Calls.errnoOf(() -> create(8, QueuePairType.UD, 0, pair.capacity())))
                .isEqualTo(Calls.INVALID);
    }

    @Test
    void d17AFenceIsTheStrongOne() {
        send(pair, request(1, Opcode.SEND, FENCE));
        assertThat(wqe(pair, 0).getInt(0)).isEqualTo((1 << 10) | 0x80);
    }

    @Test
    void d18DoorbellsAreCutToTheirFieldsAndNotToTheRing() {
        churn(pair, 3 * DEPTH);
        assertThat(lastDoorbell()).isEqualTo(0x0200_00c0_0300_0007L);
        completions.arm(false);
        assertThat(lastDoorbell()).isEqualTo(0x0200_0040_0400_0007L);

        pair.sends.head = pair.sends.tail = 0x1_abcc;
        Calls.send(pair, requests(1));
        assertThat(lastDoorbell()).isEqualTo(0xabcd_0001_2345L);
    }

    @Test
    void d30APairOnASharedQueueHasNoReceiveQueue() {
        Hip08QueuePair sharing = connected(8, shared(4).number);
        assertThat(sharing.capacity()).isEqualTo(new QueuePairCapacity(DEPTH, 0, 6, 0, 32));
        assertThat(sharing.areas.bytes()).isEqualTo(8192);
    }

    @Test
    void d31NoDepthIsRefusedAndASmallOneIsRaised() {
        assertThat(Calls.errnoOf(() -> create(8, QueuePairType.RC, 0, new QueuePairCapacity(0, 1, 1, 1, 0))))
                .isEqualTo(Calls.INVALID);
        assertThat(Calls.errnoOf(() -> driver.createCompletionRing(8, 0, StubKernel.newMemory())))
                .isEqualTo(Calls.INVALID);
        assertThat(create(8, QueuePairType.RC, 0, new QueuePairCapacity(1, 1, 1, 1, 0))
                        .capacity())
                .isEqualTo(new QueuePairCapacity(64, 64, 1, 1, 0));
        assertThat(driver.createCompletionRing(8, 1, StubKernel.newMemory()).capacity())
                .isEqualTo(63);
    }

    @Test
    void d32TheExtendedAreaIsAtLeastAPage() {
        assertThat(create(8, QueuePairType.RC, 0, new QueuePairCapacity(1, 0, 3, 0, 0)).writer.extended.depth)
                .isEqualTo(256);
    }

    @Test
    void d35TheHardwareVersionIsAskedForAndEightDevicesMatch() {
        assertThatThrownBy(() -> open(device(0x130, 0, Set.of()))).hasMessageContaining("hardware version is 0x130");
        assertThat(Calls.pciIds())
                .containsExactly(
                        "19e5:a222",
                        "19e5:a223",
                        "19e5:a224",
                        "19e5:a225",
                        "19e5:a226",
                        "19e5:a227",
                        "19e5:a228",
                        "19e5:a22f");
    }

    @Test
    void d36FailuresPrintNothing() {
        PrintStream out = System.out;
        PrintStream err = System.err;
        var printed = new ByteArrayOutputStream();
        try (var capture = new PrintStream(printed)) {
            System.setOut(capture);
            System.setErr(capture);
            assertThat(Calls.errnoOf(() -> pair.moveTo(QueuePairState.SQD))).isEqualTo(Calls.INVALID);
            assertThat(Calls.send(pair, requests(DEPTH + 1)).errno()).isEqualTo(Calls.FULL);
            complete(0, 0x13, PAIR, 0);
            assertThat(poll()).hasSize(1);
        } finally {
            System.setOut(out);
            System.setErr(err);
        }
        assertThat(printed.size()).isZero();
    }

    @Test
    void d37AddressesKeepTheirTopBit() {
        WorkRequest write = request(1, Opcode.WRITE, SIGNALED);
        write.buffers.add(-2, 0xffff_ffff_0000_0010L, 1L << 31);
        write.remoteAddress = 0x8000_0000_8000_0000L;
        send(pair, write);

        var read = new WorkRequest();
        SendWqeReader.read(pair.sends.ring, pair.writer.extended, 0, read);
        assertThat(List.of(read.remoteAddress, read.buffers.address(0), read.length()))
                .containsExactly(0x8000_0000_8000_0000L, 0xffff_ffff_0000_0010L, 1L << 31);
        assertThat(wqe(pair, 0).getLong(40)).isEqualTo(0xffff_ffff_0000_0010L);
    }

    @Test
    void aBindKeepsAllOfItsWindowsLength() {
        Calls.send(pair, requests(1, 1, 1, 1));
        WorkRequest bind = request(1, Opcode.BIND_WINDOW, SIGNALED);
        bind.windowLength = 0x12_3456_789a_bcdeL;
        send(pair, bind);
        assertThat(wqe(pair, 1).getLong(12)).isEqualTo(0x12_3456_789a_bcdeL);
    }

    @Test
    void anAtomicWithoutABufferIsRefused() {
        assertThat(send(pair, request(1, Opcode.FETCH_AND_ADD, SIGNALED))).isEqualTo(new Posted(Calls.INVALID, 0));
    }
}

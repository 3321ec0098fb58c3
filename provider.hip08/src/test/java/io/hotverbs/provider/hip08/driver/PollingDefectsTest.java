package io.hotverbs.provider.hip08.driver;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.provider.hip08.abi.DeviceAttributes;
import io.hotverbs.provider.hip08.abi.Feature;
import io.hotverbs.provider.hip08.driver.Calls.Posted;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the first hip08 patches for rdma-core got wrong in polling, cleaning and sharing. Each test has its defect's number. */
class PollingDefectsTest extends DriverBench {

    private static final int OTHER = 0x54321;

    private final Hip08QueuePair pair = connected();

    @Test
    void d05TheArmingSequenceStepsWithEachEvent() {
        List<Long> sequences = new ArrayList<>();
        for (int event = 0; event < 5; event++) {
            completions.arm(false);
            completions.arm(false);
            sequences.add(lastDoorbell() >>> 57);
            kernel.raiseEvent(CQ);
        }
        assertThat(sequences).containsExactly(1L, 2L, 3L, 0L, 1L);
    }

    @Test
    void d12AFailedCompletionHasThePairFlushed() {
        Calls.send(pair, requests(2));
        complete(0, 0x13, PAIR, 0);
        complete(0, 0x05, PAIR, 1);

        assertThat(polledIds()).containsExactly(0L, 1L);
        assertThat(kernel.flushes).containsExactly(new StubKernel.Flush(PAIR, true));
        assertThat(pair.state()).isEqualTo(QueuePairState.ERROR);
    }

    @Test
    void d19PairsThatDifferOnlyInTheirTopBitsAreKeptApart() {
        send(pair, request(1, Opcode.SEND, SIGNALED));
        send(connected(PAIR | (1 << 18), 0), request(2, Opcode.SEND, SIGNALED));
        completeSend(PAIR, 0);
        completeSend(PAIR | (1 << 18), 0);
        assertThat(polledIds()).containsExactly(1L, 2L);
    }

    @Test
    void d20AnUnknownPairIsNamedAndItsEntryIsPublishedAsConsumed() {
        completeSend(OTHER, 0);
        assertThatThrownBy(this::poll)
                .hasMessage(
                        "CQE 0 of completion queue 7 is corrupt: its qp_number is 344865, which names no queue pair");
        assertThat(lastDoorbell()).isEqualTo(0x0200_0001_0300_0007L);
    }

    @Test
    void d21ASendWithInvalidateCompletesWithNoFlags() {
        send(pair, request(1, Opcode.SEND_WITH_INVALIDATE, SIGNALED));
        complete(0x01, 0, PAIR, 0);
        assertThat(poll().getFirst().flags).isZero();
    }

    @Test
    void d22AnAtomicReportsTheAdaptersByteCount() {
        send(pair, request(1, Opcode.FETCH_AND_ADD, SIGNALED, 8));
        complete(0x07, 0, PAIR, 0).putInt(16, 32);
        assertThat(poll().getFirst().length).isEqualTo(32);
    }

    @Test
    void d23TheLaterStatusesAreKnownAndAGeneralErrorLeavesThePairAlone() {
        Calls.send(pair, requests(2));
        complete(0, 0x23, PAIR, 0).put(15, (byte) 0xf1);
        CompletionEntry general = poll().getFirst();
        assertThat(general.status).isEqualTo(CompletionStatus.GENERAL_ERR);
        assertThat(general.vendorError).isEqualTo(0xf1);
        assertThat(pair.state()).isEqualTo(QueuePairState.RTS);

        complete(0, 0x24, PAIR, 1);
        assertThat(poll().getFirst().status).isEqualTo(CompletionStatus.REM_INV_RD_REQ_ERR);
        assertThat(pair.state()).isEqualTo(QueuePairState.ERROR);
    }

    @Test
    void d24CleaningReachesTheNewestEntryOfAFullQueue() {
        Calls.send(connected(OTHER, 0), requests(DEPTH - 1));
        Calls.send(pair, requests(1));
        IntStream.range(0, DEPTH - 1).forEach(index -> completeSend(OTHER, index));
        completeSend(PAIR, 0);

        pair.close();
        assertThat(polledIds()).isEqualTo(LongStream.range(0, DEPTH - 1).boxed().toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MAX_VALUE - 1, -2})
    void d25CleaningWorksWhereTheIndexWraps(int start) {
        // Each slot has the owner bit of the lap before.
        for (produced = start - DEPTH; produced != start; ) {
            completeSend(0, 0);
        }
        completions.consumerIndex = start;
        Calls.send(connected(OTHER, 0), requests(3));
        for (int index = 0; index < 3; index++) {
            completeSend(OTHER, index);
            completeSend(PAIR, index);
        }

        pair.moveTo(QueuePairState.RESET);
        assertThat(completions.consumerIndex).isEqualTo(start + 3);
        assertThat(polledIds()).containsExactly(0L, 1L, 2L);
    }

    @Test
    void d26CleaningFreesSharedWqes() {
        Hip08SharedQueue shared = shared(4);
        Hip08QueuePair sharing = connected(OTHER, shared.number);
        Calls.receive(shared, requests(4));
        completeReceive(OTHER, 3);
        completeReceive(OTHER, 1);
        completeSend(OTHER, 0);

        sharing.close();
        assertThat(Calls.receive(shared, requests(3))).isEqualTo(new Posted(Calls.FULL, 2));
        assertThat(List.of(shared.indexes.number(4), shared.indexes.number(5))).containsExactly(1, 3);
    }

    @Test
    void d27CleaningMovesWholeEntriesAndPublishesByTheRecord() {
        open(device(DeviceAttributes.HIP08, 64, Set.of(Feature.COMPLETION_QUEUE_RECORDS)));
        Hip08QueuePair leaving = connected();
        completeSend(OTHER, 0).putLong(56, 0xfeed);
        completeSend(PAIR, 0);

        leaving.close();
        assertThat(bytes(completions.ring.entry(1)).getLong(56)).isEqualTo(0xfeed);
        assertThat(completions.record.read()).isEqualTo(1);
        assertThat(kernel.stores).isEmpty();
    }

    @Test
    void d28ASharedIndexCountsModuloTheDepth() {
        Hip08SharedQueue shared = shared(4);
        connected(OTHER, shared.number);
        Calls.receive(shared, requests(4));
        completeReceive(OTHER, 0xfff2);
        assertThat(polledIds()).containsExactly(2L);
    }

    @Test
    void d29ASharedQueueHoldsItsDepthWhicheverWqeIsReleased() {
        Hip08SharedQueue shared = shared(8);
        connected(OTHER, shared.number);
        assertThat(Calls.receive(shared, requests(9))).isEqualTo(new Posted(Calls.FULL, 8));
        completeReceive(OTHER, 5);
        assertThat(polledIds()).containsExactly(5L);

        assertThat(Calls.receive(shared, requests(2))).isEqualTo(new Posted(Calls.FULL, 1));
        assertThat(shared.indexes.number(0)).isEqualTo(5);
        assertThat(lastDoorbell()).isEqualTo(0x9_0200_0009L);
    }

    @Test
    void aPairWithoutAReceiveQueueCanBeDestroyed() {
        Hip08QueuePair sender = create(OTHER, QueuePairType.RC, 0, new QueuePairCapacity(1, 0, 1, 0, 0));
        completeSend(OTHER, 0);
        sender.close();
        assertThat(poll()).isEmpty();
    }

    @Test
    void d34AnyNumberOfPairsIsFound() {
        for (int n = 1; n <= 61; n++) {
            send(connected(4093 * n, 0), request(n, Opcode.SEND, SIGNALED));
            completeSend(4093 * n, 0);
        }
        assertThat(polledIds()).isEqualTo(LongStream.rangeClosed(1, 61).boxed().toList());
    }

    @ParameterizedTest
    @CsvSource({"0x00, false, 2", "0x00, false, 63", "0x41, false, 66", "0x41, true, 2", "0x41, true, 7"})
    void anIndexThatNamesNoPostedRequestIsNamed(int kind, boolean sharing, int index) {
        Hip08SharedQueue shared = shared(4);
        Hip08QueuePair owner = connected(OTHER, sharing ? shared.number : 0);
        Calls.send(owner, requests(2));
        Calls.receive(sharing ? shared : owner, requests(2));
        complete(kind, 0, OTHER, index);
        assertThatThrownBy(this::poll)
                .hasMessageEndingWith(
                        "its wqe_index is " + index + ", which names no request posted to queue pair " + OTHER);
    }

    @Test
    void aSecondCompletionOfOneRequestIsNamed() {
        Calls.send(pair, requests(1));
        completeSend(PAIR, 0);
        completeSend(PAIR, 0);
        assertThatThrownBy(this::poll).hasMessageStartingWith("CQE 1 ").hasMessageContaining("wqe_index");
    }

    @Test
    void withoutWindowsTheirOpcodesMeanNothing() {
        open();
        Calls.send(connected(), requests(1));
        complete(0x0b, 0, PAIR, 0);
        assertThat(poll()).singleElement().matches(entry -> entry.opcode == CompletionOpcode.SEND && entry.flags == 0);
    }

    @Test
    void postingAndPollingMakeNoSystemCall() {
        Hip08QueuePair pair = connected();
        int before = kernel.queries;

        assertThat(pair.state()).isEqualTo(QueuePairState.RTS);
        churn(pair, 3, 64);

        assertThat(poll()).isEmpty();
        assertThat(kernel.queries).isEqualTo(before);
        assertThat(pair.queryState()).isEqualTo(QueuePairState.RTS);
        assertThat(kernel.queries).isEqualTo(before + 1);
    }

    @Test
    void anUnknownOpcodeIsNoSuccess() {
        Hip08QueuePair pair = connected();
        send(pair, request(1, Opcode.SEND, SendFlags.SIGNALED, 64));
        Calls.receive(pair, requests(1, 64));
        complete(0x1e, 0, PAIR, 0);
        complete(0x5e, 0, PAIR, 0);

        assertThat(poll())
                .extracting(CompletionEntry::status)
                .containsExactly(CompletionStatus.GENERAL_ERR, CompletionStatus.GENERAL_ERR);
    }
}

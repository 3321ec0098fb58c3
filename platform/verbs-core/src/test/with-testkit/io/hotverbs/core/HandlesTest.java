package io.hotverbs.core;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.testkit.Node;
import io.hotverbs.testkit.PlainSource;
import io.hotverbs.testkit.TwoNodes;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.SendFlags;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the core adds to the verbs: Java's memory, batches and handlers. */
class HandlesTest extends TwoNodes {
    @Test
    void memoryThatTheDeviceCannotUseIsRefusedWithTheReason() {
        try (Arena confined = Arena.ofConfined()) {
            assertThatThrownBy(() -> a.domain.register(confined.allocate(8))).hasMessageContaining("confined memory");
        }
        assertThatThrownBy(() -> a.domain.register(ByteBuffer.allocate(8))).hasMessageContaining("heap memory");
        assertThatThrownBy(() -> a.domain.register(a.memory.asReadOnly(), LOCAL_WRITE))
                .hasMessageContaining("read-only");
        assertThatThrownBy(() -> a.domain.allocate(Long.MAX_VALUE)).hasMessageContaining("ENOMEM");
        assertThat(a.domain.register(ByteBuffer.allocateDirect(64).position(8)).length())
                .isEqualTo(56);
    }

    @Test
    void memoryFreedUnderItsRegionGivesAProtectionError() {
        connect();
        MemoryRegion freed;
        try (Arena arena = Arena.ofShared()) {
            freed = b.domain.register(arena.allocate(64), LOCAL_WRITE, REMOTE_WRITE);
        }
        a.pair.write(1, a.region, 0, 64, freed.remote(), 0, SIGNALED);
        settle();

        assertThat(a.polled()).containsExactly("1 REM_ACCESS_ERR");
    }

    @ParameterizedTest
    @ValueSource(longs = {Node.BYTES - 7, Long.MAX_VALUE, Long.MAX_VALUE - Node.BYTES})
    void aWriteOutsideTheRegionChangesNothing(long offset) {
        connect();
        byte[] before = b.bytes(0, Node.BYTES);
        a.pair.write(1, a.region, 0, 8, b.region.remote(), offset, SIGNALED);
        settle();

        assertThat(a.polled()).containsExactly("1 REM_ACCESS_ERR");
        assertThat(b.bytes(0, Node.BYTES)).isEqualTo(before);
    }

    @Test
    void aMistakeNamesTheValueAndTheLimit() {
        connect();
        assertThatThrownBy(() -> a.pair.send(1, a.region, -1, 8, SIGNALED))
                .hasMessage("an offset must be at least 0, not -1 (EINVAL)");
        assertThatThrownBy(() -> a.pair.send(1, a.region, 0, 65, INLINE)).hasMessageContaining("from 0 to 64, not 65");
        assertThatThrownBy(() -> a.pair.receive(1, a.region, 0, 1L << 32))
                .hasMessageContaining("to 2147483648, not 4294967296");
        assertThatThrownBy(() -> a.domain
                        .createQueuePair(QueuePairSpec.reliable(a.completions))
                        .modify(QueuePairAttributes.moveTo(QueuePairState.INIT).with(QueuePairAttribute.PORT, 1)))
                .hasMessageContaining("from RESET to INIT needs ACCESS_FLAGS, PKEY_INDEX");
    }

    @Test
    void aRefusedConnectLeavesThePairInReset() {
        assertThatThrownBy(() -> connect(QueuePairAttribute.RETRY_CNT, 8))
                .hasMessageContaining("RETRY_CNT must be from 0 to 7");
        assertThatThrownBy(() -> connect(QueuePairAttribute.AV, new Gid(0, 9))).hasMessageContaining("EHOSTUNREACH");

        assertThat(a.pair.query()).isEqualTo(QueuePairAttributes.moveTo(QueuePairState.RESET));
    }

    @Test
    void aBatchGathersScattersAndCopiesInlineDataAtOnce() {
        connect();
        byte[] inline = {1, 2, 3};
        b.pair.newReceiveBatch()
                .receive(1)
                .buffer(b.region, 5000, 10)
                .buffer(b.region, 0, 3000)
                .receive(2)
                .buffer(b.region, 9000, 8)
                .post();
        a.pair.newSendBatch()
                .send(3, SendFlags.NONE)
                .buffer(a.region, 100, 1500)
                .buffer(a.region, 0, 0)
                .buffer(a.region, 1600, 600)
                .send(4, SIGNALED.and(INLINE))
                .inline(MemorySegment.ofArray(inline))
                .post();
        inline[0] = 9;
        settle();

        assertThat(a.polled()).containsExactly("4 SEND 3");
        assertThat(b.polled()).containsExactly("1 RECEIVE 2100", "2 RECEIVE 3");
        assertThat(b.bytes(5000, 10)).isEqualTo(a.bytes(100, 10));
        assertThat(b.bytes(0, 2090)).isEqualTo(a.bytes(110, 2090));
        assertThat(b.bytes(9000, 3)).containsExactly(1, 2, 3);
    }

    @Test
    void whatAFullQueueRefusesStaysInTheBatchInOrder() {
        connect();
        SendBatch batch = a.pair.newSendBatch();
        List<String> polled = new ArrayList<>();
        for (int id = 0; id < 200; id++) {
            batch.write(id, b.region.remote(), 0, SIGNALED);
            if (id % 20 == 19) {
                assertThat(batch.post()).isFalse();
                settle();
                polled.addAll(a.polled());
            }
        }
        assertThat(batch.pending()).isEqualTo(40);
        assertThat(polled)
                .isEqualTo(
                        IntStream.range(0, 160).mapToObj(id -> id + " WRITE 0").toList());
    }

    @Test
    void aHandlerThatThrowsLosesNoCompletion() {
        connect();
        for (int id = 1; id <= 3; id++) {
            a.pair.write(id, a.region, 0, 0, b.region.remote(), 0, SIGNALED);
        }
        settle();

        assertThatThrownBy(() -> a.completions.poll(3, completion -> {
                    throw new IllegalStateException("at " + completion.id());
                }))
                .hasMessage("at 1");

        assertThat(a.polled()).containsExactly("2 WRITE 0", "3 WRITE 0");
    }

    @Test
    void postingAndPollingAllocateNothing() {
        // Straight through the port, since the tap keeps what it sees.
        var device = new ManagedDevice(a.device.card().scratch(), System::nanoTime, new SplittableRandom(), () -> {});
        device.handover().to(PlainSource.sim());
        Context context = device.newHandle().open();
        ProtectionDomain domain = context.createProtectionDomain();
        CompletionQueue queue = context.createCompletionQueue(16);
        MemoryRegion region = domain.register(a.memory, LOCAL_WRITE, REMOTE_WRITE, REMOTE_READ, REMOTE_ATOMIC);
        RemoteRegion remote = region.remote();
        QueuePair pair = domain.createQueuePair(QueuePairSpec.reliable(queue).inlineBytes(8));
        pair.connect(pair.endpoint());
        SendBatch batch = pair.newSendBatch();
        var threads = ManagementFactory.getPlatformMXBean(com.sun.management.ThreadMXBean.class);
        CompletionHandler ignore = _ -> {};
        long least = Long.MAX_VALUE;
        for (int run = 0; run < 10; run++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int round = 0; round < 1000; round++) {
                pair.receive(0, region, 0, 8);
                pair.send(1, region, 8, 8, INLINE);
                pair.write(2, region, 0, 5000, remote, 8192, SendFlags.NONE);
                batch.read(3, remote, 0, SendFlags.NONE)
                        .buffer(region, 16384, 5000)
                        .post();
                pair.fetchAndAdd(4, region, 16, remote, 24, 1, SIGNALED);
                for (int polled = 0; polled < 2; ) {
                    polled += queue.poll(2, ignore);
                }
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
        assertThat(pair.state()).isEqualTo(QueuePairState.RTS);
    }
}

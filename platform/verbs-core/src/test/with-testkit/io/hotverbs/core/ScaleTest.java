package io.hotverbs.core;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.hotverbs.testkit.Loopback;
import io.hotverbs.testkit.PlainSource;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.MemoryWindow;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Large memory, large messages and many queue pairs. */
class ScaleTest {
    private static final long GIB = 1L << 30;

    private final Loopback loop = new Loopback();
    private final CompletionQueue completions = loop.context.createCompletionQueue(256);
    private final QueuePairSpec small =
            QueuePairSpec.reliable(completions).sendDepth(4).receiveDepth(4);

    @AfterEach
    void close() {
        loop.close();
    }

    @Test
    @Tag("thorough")
    void aGibibyteMessageLandsAcrossTheFourGibibyteMarkOfARegion(@TempDir Path folder) throws IOException {
        long at = 4 * GIB - GIB / 2 + 1;
        // The file is sparse, so only what is written takes room.
        try (Arena arena = Arena.ofShared();
                FileChannel file = FileChannel.open(
                        folder.resolve("region"),
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE)) {
            MemoryRegion large = loop.domain.register(
                    file.map(FileChannel.MapMode.READ_WRITE, 0, 5 * GIB, arena),
                    LOCAL_WRITE,
                    REMOTE_WRITE,
                    REMOTE_READ,
                    Access.WINDOW_BIND);
            MemoryRegion message = loop.domain.allocate(GIB, LOCAL_WRITE);
            for (long offset = 0; offset < GIB; offset += 1024) {
                message.memory().set(JAVA_LONG, offset, ~offset);
            }
            QueuePair pair = loop.connected(small);

            pair.receive(1, large, at, GIB);
            pair.send(2, message, 0, GIB, SendFlags.NONE);
            loop.swap();
            assertThat(Loopback.next(completions)).isEqualTo("SUCCESS " + GIB);
            assertThat(large.memory().asSlice(at, GIB).mismatch(message.memory()))
                    .isEqualTo(-1);

            MemoryWindow window = loop.domain.createWindow(MemoryWindow.Type.TYPE_1);
            message.memory().fill((byte) 0);
            pair.bind(3, window, large, 1, 5 * GIB - 1, SendFlags.NONE, REMOTE_READ);
            pair.read(4, message, 0, GIB, window.remote(), at - 1, SIGNALED);
            assertThat(Loopback.next(completions)).isEqualTo("SUCCESS " + GIB);
            assertThat(large.memory().asSlice(at, GIB).mismatch(message.memory()))
                    .isEqualTo(-1);

            pair.write(5, message, 0, 8, large.remote(), 5 * GIB - 8, SIGNALED);
            assertThat(Loopback.next(completions)).isEqualTo("SUCCESS 8");
            assertThat(large.memory().get(JAVA_LONG, 5 * GIB - 8)).isEqualTo(-1);
        }
    }

    @Test
    @Tag("thorough")
    void tenTimesTheQueuePairsAllocateTenTimesAsMuchAndAllWork() {
        var threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        MemoryRegion region = loop.domain.allocate(8, LOCAL_WRITE, REMOTE_ATOMIC);
        long[] allocated = new long[2];
        int[] counts = {4096, 40_960};
        for (int run = 0; run < counts.length; run++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            List<QueuePair> pairs = Stream.generate(() -> loop.connected(small))
                    .limit(counts[run])
                    .toList();
            loop.swap();
            for (QueuePair pair : pairs) {
                pair.fetchAndAdd(0, region, 0, region.remote(), 0, 0, SIGNALED);
                assertThat(Loopback.next(completions)).isEqualTo("SUCCESS 8");
            }
            pairs.forEach(QueuePair::close);
            allocated[run] = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(allocated[1]).isLessThan(11 * allocated[0]);
    }

    @Test
    void whatIsPastALimitIsRefusedWithBothNumbers() {
        Device device = loop.context.device();
        QueuePairSpec tiny = QueuePairSpec.reliable(completions).sendDepth(0).receiveDepth(0);
        for (long count = 0; count < device.limit(Limit.QUEUE_PAIRS); count++) {
            loop.domain.createQueuePair(tiny);
        }
        assertThatThrownBy(() -> loop.domain.createQueuePair(tiny))
                .hasMessage("the device's limit of 65536 QUEUE_PAIRS is used up (ENOMEM)");
        assertThatThrownBy(() -> loop.context.createCompletionQueue(Integer.MAX_VALUE))
                .hasMessageContaining("from 1 to 4194304, not 2147483647");
        assertThatThrownBy(() -> loop.domain.createSharedReceiveQueue(Integer.MAX_VALUE, 1))
                .hasMessageContaining("from 1 to 32768, not 2147483647");
    }

    /** Prints figures and judges none. */
    @Test
    @EnabledIfSystemProperty(
            named = "hotverbs.benchmark",
            matches = "true",
            disabledReason = "a benchmark; run it with -Dhotverbs.benchmark")
    void benchmark() {
        MemoryRegion region = loop.domain.allocate(128, LOCAL_WRITE, REMOTE_WRITE);
        QueuePair busy = loop.connected(small);
        for (int round = 0; round < 5; round++) {
            for (int idle : new int[] {0, 4096, 40_960}) {
                long heapBefore = liveHeap();
                long startNs = System.nanoTime();
                List<QueuePair> pairs =
                        Stream.generate(() -> loop.connected(small)).limit(idle).toList();
                long createNs = System.nanoTime() - startNs;
                long heap = liveHeap() - heapBefore;
                long pauseNs = loop.device.handover().to(PlainSource.sim()).pauseNs();
                long writeNs = LongStream.range(0, 10)
                        .map(_ -> timeWrites(busy, region))
                        .min()
                        .orElseThrow();
                startNs = System.nanoTime();
                pairs.forEach(QueuePair::close);
                System.out.printf(
                        "idle %d: create %.0f ms, heap %.1f MiB, pause %.1f ms, close %.0f ms, busy WRITE %d ns%n",
                        idle,
                        createNs / 1e6,
                        heap / 1048576.0,
                        pauseNs / 1e6,
                        (System.nanoTime() - startNs) / 1e6,
                        writeNs);
            }
        }
    }

    private long timeWrites(QueuePair pair, MemoryRegion region) {
        int writes = 50_000;
        RemoteRegion remote = region.remote();
        CompletionHandler check =
                completion -> assertThat(completion.succeeded()).isTrue();
        long startNs = System.nanoTime();
        for (int i = 0; i < writes; i++) {
            pair.write(i, region, 0, 64, remote, 64, SIGNALED);
            while (completions.poll(1, check) == 0) {
                // The poll does the work.
            }
        }
        return (System.nanoTime() - startNs) / writes;
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}

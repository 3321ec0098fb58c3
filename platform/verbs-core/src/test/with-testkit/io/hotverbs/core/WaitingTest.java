package io.hotverbs.core;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hotverbs.testkit.Loopback;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairState;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Blocking on a channel or for an event. */
class WaitingTest {
    private static final Duration FOR_EVER = Duration.ofSeconds(Long.MAX_VALUE);

    private final Loopback loop = new Loopback();
    private final CompletionChannel channel = loop.context.createCompletionChannel();

    @AfterEach
    void close() {
        loop.close();
    }

    private static <T> FutureTask<T> blocked(Callable<T> wait, Consumer<Thread> then) {
        return blocked(Thread.ofVirtual(), wait, then);
    }

    private static <T> FutureTask<T> blocked(Thread.Builder kind, Callable<T> wait, Consumer<Thread> then) {
        var task = new FutureTask<>(wait);
        Thread thread = kind.start(task);
        await().pollInterval(Duration.ofMillis(1)).until(() -> thread.getState() == Thread.State.TIMED_WAITING);
        then.accept(thread);
        return task;
    }

    @Test
    void farMoreVirtualThreadsThanCarriersWaitThroughASwapAndEachIsWoken() throws Exception {
        loop.device.startProgressThread();
        MemoryRegion region = loop.domain.allocate(8);
        List<QueuePair> pairs = new ArrayList<>();
        List<FutureTask<Optional<CompletionQueue>>> waits = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            CompletionQueue queue = loop.context.createCompletionQueue(
                    CompletionQueueSpec.of(1).channel(channel).attachment(i));
            pairs.add(loop.connected(QueuePairSpec.reliable(queue)));
            queue.arm();
            waits.add(blocked(() -> channel.await(FOR_EVER), _ -> {}));
        }

        loop.swap();
        pairs.forEach(pair -> pair.write(1, region, 0, 0, region.remote(), 0, SIGNALED));

        Set<Object> woken = new HashSet<>();
        for (var wait : waits) {
            woken.add(wait.get().orElseThrow().attachment());
        }
        assertThat(woken).hasSize(300);
    }

    @Test
    void aWaitEndsByTimeoutInterruptCloseOrLoss() throws Exception {
        assertThat(channel.await(Duration.ofMillis(1))).isEmpty();
        assertThatThrownBy(blocked(() -> channel.await(FOR_EVER), Thread::interrupt)::get)
                .hasCauseInstanceOf(InterruptedException.class);

        CompletionChannel other = loop.context.createCompletionChannel();
        assertThatThrownBy(blocked(() -> other.await(FOR_EVER), _ -> other.close())::get)
                .hasMessageContaining("ENOENT");

        var event = blocked(() -> loop.context.awaitEvent(FOR_EVER), _ -> {});
        assertThatThrownBy(blocked(() -> channel.await(FOR_EVER), _ -> loop.device.shutDown("pulled"))::get)
                .hasMessageContaining("is lost: pulled");
        assertThat(event.get()).contains(new AsyncEvent(AsyncEvent.Type.DEVICE_FATAL, loop.context.device()));
        assertThatThrownBy(() -> loop.context.awaitEvent(FOR_EVER)).hasMessageContaining("ENODEV");
    }

    @Test
    void aConsumerThatFoundAParkedQueueEmptyIsWokenOnResuming() throws InterruptedException {
        CompletionQueue queue =
                loop.context.createCompletionQueue(CompletionQueueSpec.of(4).channel(channel));
        failedPair(queue).invalidate(1, 0, SIGNALED);
        queue.arm();
        loop.device.handover().park(loop.device.status().source());
        assertThat(queue.poll(1, _ -> {})).isZero();

        loop.swap();

        assertThat(channel.await(Duration.ZERO)).contains(queue);
    }

    @Test
    void eventsThatNobodyTakesDoNotPileUp() throws InterruptedException {
        CompletionQueue queue =
                loop.context.createCompletionQueue(CompletionQueueSpec.of(4).channel(channel));
        QueuePair pair = failedPair(queue);
        for (int i = 0; i < 3; i++) {
            queue.arm();
            pair.invalidate(i, 0, SIGNALED);
        }

        assertThat(channel.await(Duration.ZERO)).contains(queue);
        assertThat(channel.await(Duration.ZERO)).isEmpty();
    }

    @Test
    void aWakeupEndsOneWaitNowOrTheNext() throws Exception {
        channel.wakeup();
        assertThat(channel.await(FOR_EVER)).isEmpty();

        assertThat(blocked(() -> channel.await(FOR_EVER), _ -> channel.wakeup()).get())
                .isEmpty();
    }

    @Test
    void theCallerWhoWaitsDoesTheWorkOfADeviceWithoutAThread() throws InterruptedException {
        CompletionQueue queue =
                loop.context.createCompletionQueue(CompletionQueueSpec.of(4).channel(channel));
        MemoryRegion region = loop.domain.allocate(8);
        QueuePair pair = loop.connected(QueuePairSpec.reliable(queue));
        queue.arm();

        pair.write(1, region, 0, 0, region.remote(), 0, SIGNALED);

        assertThat(channel.await(FOR_EVER)).contains(queue);
    }

    @Test
    void aCallerWhoSleepsOnTheLinkIsWokenByAWakeupAnInterruptOrALoss() throws Exception {
        loop.context
                .createCompletionQueue(CompletionQueueSpec.of(4).channel(channel))
                .arm();
        Callable<Optional<CompletionQueue>> wait = () -> channel.await(FOR_EVER);

        assertThat(blocked(Thread.ofPlatform(), wait, _ -> channel.wakeup()).get())
                .isEmpty();
        assertThatThrownBy(blocked(Thread.ofPlatform(), wait, Thread::interrupt)::get)
                .hasCauseInstanceOf(InterruptedException.class);
        assertThatThrownBy(blocked(Thread.ofPlatform(), wait, _ -> loop.device.shutDown("pulled"))::get)
                .hasMessageContaining("is lost: pulled");
    }

    @Test
    void aLeaderThatIsDisplacedLetsGoOfTheLink() throws Exception {
        CompletionChannel other = loop.context.createCompletionChannel();
        for (CompletionChannel each : List.of(channel, other)) {
            loop.context
                    .createCompletionQueue(CompletionQueueSpec.of(4).channel(each))
                    .arm();
        }
        Thread first = Thread.ofPlatform().start(new FutureTask<>(() -> channel.await(FOR_EVER)));
        await().until(() -> sleepsOnLink(first));

        await().until(() -> {
            var brief = new FutureTask<>(() -> other.await(Duration.ofMillis(1)));
            Thread.startVirtualThread(brief);
            return brief.get().isEmpty() && !sleepsOnLink(first);
        });
    }

    private static boolean sleepsOnLink(Thread thread) {
        return Stream.of(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().endsWith(".ShardLine"));
    }

    @Test
    void aSelectorWaitsForCompletions() throws Exception {
        loop.device.startProgressThread();
        CompletionQueue queue =
                loop.context.createCompletionQueue(CompletionQueueSpec.of(4).channel(channel));
        MemoryRegion region = loop.domain.allocate(8);
        QueuePair pair = loop.connected(QueuePairSpec.reliable(queue));
        try (Selector selector = Selector.open()) {
            channel.selectable().register(selector, SelectionKey.OP_READ);
            for (int id = 0; id < 3; id++) {
                queue.arm();
                assertThat(selector.selectNow(_ -> {})).isZero();

                pair.write(id, region, 0, 0, region.remote(), 0, SIGNALED);

                assertThat(selector.select(_ -> {})).isOne();
                assertThat(channel.await(Duration.ZERO)).contains(queue);
                assertThat(queue.poll(4, _ -> {})).isOne();
            }
        }
    }

    /** Returns a pair on which every request completes at once. */
    private QueuePair failedPair(CompletionQueue queue) {
        QueuePair pair = loop.connected(QueuePairSpec.reliable(queue));
        pair.modify(QueuePairAttributes.moveTo(QueuePairState.ERROR));
        return pair;
    }
}

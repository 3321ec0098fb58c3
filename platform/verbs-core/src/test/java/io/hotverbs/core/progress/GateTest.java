package io.hotverbs.core.progress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GateTest {
    private final Gate gate = new Gate();

    /** Starts a thread that takes the gate, and returns once it is waiting for it. */
    private Thread waiter(Runnable whileHolding) {
        Thread thread = Thread.ofPlatform().daemon().start(() -> gate.run(whileHolding));
        await().until(() ->
                thread.getState() == Thread.State.TIMED_WAITING || thread.getState() == Thread.State.WAITING);
        return thread;
    }

    @Test
    void itIsNotReentrant() {
        assertThat(gate.tryLock()).isTrue();
        assertThat(gate.tryLock()).isFalse();
        gate.unlock();
        assertThat(gate.tryLock()).isTrue();
    }

    @Test
    void noTwoThreadsAreEverInside() throws InterruptedException {
        int turns = 50_000;
        var count = new int[1];
        List<Thread> threads = Stream.generate(() -> Thread.ofPlatform().start(() -> {
                    for (int turn = 0; turn < turns; turn++) {
                        gate.lock();
                        int seen = count[0];
                        Thread.onSpinWait();
                        count[0] = seen + 1;
                        gate.unlock();
                    }
                }))
                .limit(4)
                .toList();
        for (Thread thread : threads) {
            thread.join();
        }

        assertThat(count[0]).isEqualTo(4 * turns);
    }

    @Test
    void aHolderThatComesStraightBackDoesNotOvertakeThoseWhoWait() throws InterruptedException {
        List<String> order = new ArrayList<>();
        gate.lock();
        Thread first = waiter(() -> order.add("first"));

        gate.unlock();
        gate.run(() -> order.add("holder"));
        first.join();

        assertThat(order).containsExactly("first", "holder");
    }

    @Test
    void anotherThreadMayOpenItForAHolderThatHangs() throws InterruptedException {
        Thread.ofPlatform().start(gate::lock).join();
        var entered = new AtomicBoolean();
        Thread waiting = waiter(() -> entered.set(true));
        assertThat(entered).isFalse();

        gate.unlock();
        waiting.join();

        assertThat(entered).isTrue();
    }

    @Test
    void anInterruptedWaiterGetsInAndKeepsItsInterrupt() throws InterruptedException {
        gate.lock();
        var wasInterrupted = new AtomicBoolean();
        Thread waiting = waiter(() -> wasInterrupted.set(Thread.currentThread().isInterrupted()));

        waiting.interrupt();
        gate.unlock();
        waiting.join();

        assertThat(wasInterrupted).isTrue();
    }

    @Test
    void itOpensAgainWhenAnActionThrows() {
        assertThatThrownBy(() -> gate.run(() -> {
                    throw new IllegalStateException("broken");
                }))
                .hasMessage("broken");

        assertThat(gate.tryLock()).isTrue();
    }

    @Test
    void aVirtualThreadThatWaitsAndThenGetsNoCarrierKeepsNobodyOut() throws InterruptedException {
        gate.lock();
        Thread waiting = Thread.ofVirtual().start(() -> gate.run(() -> {}));
        await().pollInterval(Duration.ofMillis(1)).until(() -> waiting.getState() == Thread.State.TIMED_WAITING);
        int carriers = Runtime.getRuntime().availableProcessors();
        var busy = new AtomicInteger();
        var isOver = new AtomicBoolean();
        for (int i = 0; i < carriers; i++) {
            Thread.startVirtualThread(() -> {
                busy.incrementAndGet();
                while (!isOver.get()) {
                    Thread.onSpinWait();
                }
            });
        }
        try {
            await().until(() -> busy.get() == carriers);
            gate.unlock();

            assertThat(gate.tryLock()).isTrue();
            gate.unlock();
        } finally {
            isOver.set(true);
        }
        waiting.join();
    }
}

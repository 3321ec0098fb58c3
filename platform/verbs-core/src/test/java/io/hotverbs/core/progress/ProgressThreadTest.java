package io.hotverbs.core.progress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hotverbs.core.ScriptedCard;
import io.hotverbs.core.driver.ApiLevel;
import io.hotverbs.core.driver.DriverSlot;
import io.hotverbs.core.driver.Fence;
import io.hotverbs.core.driver.Limits;
import io.hotverbs.verbs.DeviceState;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProgressThreadTest {
    private static final long NOW_NS = 42;

    private final AtomicReference<Thread> lastToDrive = new AtomicReference<>();
    private final AtomicReference<Thread> lastToWork = new AtomicReference<>();
    private final AtomicBoolean throwsNext = new AtomicBoolean();
    private final ScriptedCard card = new ScriptedCard() {
        @Override
        public int progress() {
            lastToDrive.set(Thread.currentThread());
            if (throwsNext.get()) {
                throw new IllegalStateException("broken");
            }
            if (work.get() > 0) {
                lastToWork.set(Thread.currentThread());
            }
            return super.progress();
        }
    };

    private final DriverSlot slot = new DriverSlot(card, _ -> {});
    private final Shards shards = new Shards(card, slot, () -> NOW_NS, _ -> {});
    private final Gate gate = shards.serving(0).gate;
    private final ProgressThread progress = shards.serving(0).progress;

    @BeforeEach
    void activate() {
        shards.run(() -> {
            shards.regroup(Grouping.allInOne(1), Map.of(0, new Shards.Seat(card, card.link(), new Fence(card.link()))));
            slot.activate(card, null, new Limits(card, ApiLevel.LATEST, card), false);
        });
    }

    @AfterEach
    void lose() {
        gate.run(() -> slot.lose("the test is over"));
        progress.join();
    }

    /** Starts the thread, and returns it once it has run out of work and sleeps. */
    private Thread startAndLetSleep() {
        shards.startThreads();
        await().until(() -> card.arms.get() > 0);
        Thread thread = lastToDrive.get();
        await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);
        return thread;
    }

    private void awaitWorkDone() {
        await().until(() -> card.work.get() == 0);
    }

    @Test
    void anInterruptOfTheLinkWakesIt() {
        startAndLetSleep();

        card.work.set(1);
        card.interrupt();

        awaitWorkDone();
    }

    @Test
    void aCallersPostWakesIt() {
        startAndLetSleep();

        gate.run(() -> {
            card.work.set(1);
            progress.onCallerWork();
        });

        awaitWorkDone();
    }

    @Test
    void itWakesByItselfForATimer() {
        card.untilTimerNs = 1_000;

        shards.startThreads();

        await().until(() -> card.arms.get() > 3);
        assertThat(card.lastTickNs).isEqualTo(NOW_NS);
    }

    @Test
    void itTakesOverFromACallerThatHasStoppedPolling() {
        startAndLetSleep();

        gate.run(() -> {
            for (int round = 0; round < 100; round++) {
                card.work.set(1);
                progress.drive();
            }
            card.work.set(1);
        });

        awaitWorkDone();
    }

    @Test
    void itLeavesTheDriverAloneWhileTheGateIsClosedAndMissesNoInterrupt() {
        Thread thread = startAndLetSleep();

        gate.run(() -> {
            int rounds = card.rounds.get();
            long naps = ManagementFactory.getThreadMXBean()
                    .getThreadInfo(thread.threadId())
                    .getWaitedCount();
            card.work.set(1);
            card.interrupt();
            await().until(() -> ManagementFactory.getThreadMXBean()
                            .getThreadInfo(thread.threadId())
                            .getWaitedCount()
                    > naps + 3);
            assertThat(card.rounds).hasValue(rounds);
        });

        awaitWorkDone();
    }

    @Test
    void aDriverThatThrowsLosesTheDeviceAndEndsTheThread() throws InterruptedException {
        Thread thread = startAndLetSleep();

        throwsNext.set(true);
        card.interrupt();
        thread.join();

        assertThat(slot.status().state()).isEqualTo(DeviceState.LOST);
        assertThat(slot.status().reason()).contains("scripted:1", "broken");
    }

    @Test
    void callersRunTheTimersOnlyNowAndThen() {
        gate.run(() -> {
            for (int round = 1; round < 2 * ProgressThread.ROUNDS_PER_TICK; round++) {
                progress.drive();
            }
        });

        assertThat(card.ticks).hasValue(1);
    }

    @Test
    void aStepSaysHowFarTheClockMayJump() {
        card.untilTimerNs = 7;
        card.work.set(1);

        assertThat(progress.step()).as("after work").isZero();
        assertThat(progress.step()).as("when idle").isEqualTo(7);

        shards.run(shards::dropDrivers);
        assertThat(progress.step()).as("when parked").isEqualTo(Long.MAX_VALUE);
        assertThat(card.rounds).hasValue(2);
    }

    private Thread startWaiting(AtomicBoolean isOver) {
        Thread caller =
                Thread.ofPlatform().start(() -> shards.serving(0).waiter.attend(isOver::get, Long.MAX_VALUE, () -> {}));
        await().until(() -> caller.getState() == Thread.State.TIMED_WAITING
                && shards.serving(0).waiter.isPresent());
        return caller;
    }

    @Test
    void anArrivalIsTakenByTheCallerWhoWaits() throws InterruptedException {
        startAndLetSleep();
        var isOver = new AtomicBoolean();
        Thread caller = startWaiting(isOver);

        for (int arrival = 0; arrival < 3; arrival++) {
            card.work.set(1);
            card.interrupt();
            awaitWorkDone();
            assertThat(lastToWork).hasValue(caller);
        }

        isOver.set(true);
        shards.serving(0).waiter.wake();
        caller.join();
        card.work.set(1);
        card.interrupt();
        awaitWorkDone();
    }

    @Test
    void itRunsTheTimersWhileItStandsBy() {
        startAndLetSleep();
        Thread caller = startWaiting(new AtomicBoolean());
        int ticks = card.ticks.get();

        card.untilTimerNs = 2_000_000;
        gate.run(progress::onCallerWork);

        await().until(() -> card.ticks.get() > ticks + 10);
        caller.interrupt();
    }
}

package io.hotverbs.itest.simulation;

import static io.hotverbs.itest.simulation.Coverage.Event.SHARED_QUEUE_RESIZE;

import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionQueue;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Plays a program as an erratic user would: it posts in spurts, is late with receives, and polls when it likes. */
final class Application {
    private static final int LONGEST_PAUSE_NS = Weather.TIMEOUT_NS / 2;

    final ProviderFaults faults;

    private final List<Machine> machines;
    private final List<End> ends;
    private final Dice dice;
    private final Coverage coverage;
    private final int usualPauseNs;
    private final int longestSpurt;
    private final int receivePercentage;
    private final int meddlingPercentage;
    private int pauseNs;
    private long achievements;

    Application(List<Machine> machines, Program program, Dice dice, Coverage coverage) {
        this.machines = machines;
        this.dice = dice;
        this.coverage = coverage;
        var wiring = new Wiring(dice, coverage);
        ends = program.connections.stream()
                .flatMap(connection -> wiring.connect(connection).stream())
                .toList();
        faults = new ProviderFaults(machines, ends, dice, coverage);
        usualPauseNs = dice.oneOf(5_000, 30_000, 150_000);
        longestSpurt = dice.oneOf(2, 8, 32);
        receivePercentage = dice.oneOf(15, 60, 100);
        meddlingPercentage = dice.oneOf(0, 0, 5, 20);
        pauseNs = usualPauseNs;
    }

    boolean isDone() {
        return ends.stream().allMatch(End::isDone);
    }

    /** Returns how many posts and completions there have been. */
    long achievements() {
        return achievements;
    }

    /** Does a little of everything, and returns how long to pause. Pauses grow while there is nothing to do. */
    long takeTurn() {
        long before = achievements;
        for (End end : ends) {
            if (dice.percent(receivePercentage)) {
                spurt(end.incoming.inbox::postNext);
            }
            if (dice.percent(50)) {
                spurt(() -> end.poster.postNext(dice.oneOf(1, 3, 32)));
            }
            if (dice.percent(30)) {
                faults.risk(end::resume);
            }
        }
        if (dice.percent(meddlingPercentage)) {
            faults.aimAt(() -> meddle(dice.oneOf(ends)));
        }
        for (Machine machine : machines) {
            if (dice.percent(70)) {
                poll(machine, dice.between(1, 16));
            }
        }
        pauseNs = achievements > before ? usualPauseNs : Math.min(2 * pauseNs, LONGEST_PAUSE_NS);
        return dice.between(1, pauseNs);
    }

    private void spurt(BooleanSupplier post) {
        for (int left = dice.between(1, longestSpurt); left > 0 && post.getAsBoolean(); left--) {
            achievements++;
            faults.recover();
        }
        faults.recover();
    }

    /** Does something under traffic that must change no result. */
    private void meddle(End end) {
        if (dice.percent(60)) {
            end.drain();
        } else if (dice.percent(75)) {
            coverage.countIf(end.incoming.inbox.resize(dice), SHARED_QUEUE_RESIZE);
        } else {
            end.machine().resizeCompletionQueues();
        }
    }

    private int poll(Machine machine, int most) {
        int polled = 0;
        for (CompletionQueue queue : machine.sendCompletions) {
            polled += queue.poll(
                    most, sent -> judge(() -> endOf(machine, sent).sendReferee.judge(sent)));
            faults.recover();
        }
        for (CompletionQueue queue : machine.receiveCompletions) {
            polled += queue.poll(
                    most,
                    received ->
                            judge(() -> endOf(machine, received).receiveReferee.judge(received)));
            faults.recover();
        }
        achievements += polled;
        return polled;
    }

    /** The poll's own round may have failed, and a referee asks the device for states. */
    private void judge(Runnable referee) {
        faults.recover();
        Tripwire.with(false, referee);
    }

    private End endOf(Machine machine, Completion completion) {
        for (End end : ends) {
            if (end.machine().equals(machine) && end.pair.number() == completion.queuePairNumber()) {
                return end;
            }
        }
        throw new Mismatch(machine, "a completion names the unknown queue pair " + completion.queuePairNumber());
    }

    void stop() {
        ends.forEach(End::stop);
    }

    /** Takes the last completions and compares all memory with the model. */
    void judgeEnd() {
        for (Machine machine : machines) {
            int polled;
            do {
                polled = poll(machine, Integer.MAX_VALUE);
            } while (polled > 0);
        }
        ends.forEach(end -> end.receiveReferee.judgeEnd());
        ends.stream().map(end -> end.incoming.inbox).distinct().forEach(Inbox::requireNoneLost);
        machines.forEach(machine -> machine.memory.requireAsExpected(machine));
    }

    @Override
    public String toString() {
        return ends.stream().filter(end -> !end.isDone()).toList().toString();
    }
}

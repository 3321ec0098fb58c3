package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.VerbsException;
import java.util.List;
import java.util.Set;

/** Lets the providers of a run {@linkplain Tripwire trip}, recovers their devices, and tells the referees which connections that has broken. */
final class ProviderFaults {
    enum Event {
        RECOVERY,
        /** No queue pair of the device was harmed. */
        HARMLESS_FAULT,
        /** Some of the device's queue pairs failed, and others that had work to do went on. */
        CONFINED_FAULT,
        FAULT_IN_CONTROL_VERB,
        FLUSH_AFTER_FAULT
    }

    private final List<Machine> machines;
    private final List<End> ends;
    private final Dice dice;
    private final Coverage coverage;

    private boolean isArmed;

    ProviderFaults(List<Machine> machines, List<End> ends, Dice dice, Coverage coverage) {
        this.machines = machines;
        this.ends = ends;
        this.dice = dice;
        this.coverage = coverage;
    }

    void arm() {
        isArmed = true;
        Tripwire.tripAfter(dice.between(
                1, dice.oneOf(3_000, 20_000, 100_000) * (machines.getFirst().scale == Scale.SMALL ? 1 : 4)));
    }

    /** As {@link #risk}, for a control verb. Those are short, and chance alone would seldom hit one. */
    void aimAt(Runnable verb) {
        if (isArmed && dice.percent(20)) {
            Tripwire.tripAfter(dice.between(1, 60));
        }
        risk(verb);
    }

    /** Runs something in which a provider may fail. Only a control verb may pass that on. */
    void risk(Runnable action) {
        try {
            action.run();
        } catch (VerbsException failure) {
            if (failure.errno() != Errno.EIO || machines.stream().noneMatch(machine -> machine.simulated.hasFailed())) {
                throw failure;
            }
            coverage.count(Event.FAULT_IN_CONTROL_VERB);
        }
        recover();
    }

    void recover() {
        for (Machine machine : machines) {
            if (machine.simulated.hasFailed()) {
                recover(machine);
                arm();
            }
        }
    }

    private void recover(Machine machine) {
        machine.simulated.loadDriver();
        Set<Object> failed = machine.takeFatalEvents();
        List<End> own =
                ends.stream().filter(end -> end.machine().equals(machine)).toList();
        for (End end : own) {
            // The packet that was being delivered is gone.
            machine.harmsTo(end.pair).add(Harm.LOSS);
            if (failed.contains(end.pair)) {
                Tripwire.with(
                        false,
                        () -> Mismatch.requireEqual(
                                QueuePairState.ERROR, end.pair.state(), end, "the state after QP_FATAL"));
                end.outgoing.isBroken = end.incoming.isBroken = true;
            }
        }
        coverage.count(Event.RECOVERY);
        coverage.countIf(failed.isEmpty(), Event.HARMLESS_FAULT);
        coverage.countIf(
                !failed.isEmpty() && own.stream().anyMatch(end -> !end.outgoing.isBroken && !end.isDone()),
                Event.CONFINED_FAULT);
    }
}

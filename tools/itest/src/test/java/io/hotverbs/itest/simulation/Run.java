package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Provider;
import java.util.List;

/** One seed's run of a random program. */
final class Run {
    private final Network network;
    private final Scale scale;
    private final List<Machine> machines;
    private final Application application;
    private final Clockwork clockwork;

    Run(Provider provider, CardIdentity identity, Scale scale, Network network, Dice dice, Coverage coverage) {
        this.scale = scale;
        this.network = network;
        var first = new Machine("a", provider, identity, scale, network, dice, coverage);
        var second = new Machine("b", provider, identity, scale, network, dice, coverage);
        machines = List.of(first, second);
        var program = new Program(first, second, dice);
        machines.forEach(Machine::register);
        application = new Application(machines, program, dice, coverage);
        clockwork = new Clockwork(network, scale, application);
        machines.forEach(machine -> clockwork.add(machine.simulated));
    }

    void play(boolean withFaults) {
        if (withFaults) {
            machines.forEach(machine -> machine.simulated.expectFaults(application.faults::recover));
            application.faults.arm();
        }
        Tripwire.with(withFaults, this::runProgram);
        // Stale packets are still on their way, and must change nothing.
        clockwork.settle();
        // A pair whose peer has failed may keep what it has mapped for that.
        if (!withFaults) {
            machines.forEach(Machine::requireNothingMapped);
        }
        application.stop();
        clockwork.settle();
        machines.forEach(Machine::requireNothingMapped);
        application.judgeEnd();
    }

    private void runProgram() {
        long lastAchievementNs = 0;
        while (!application.isDone()) {
            long achievements = application.achievements();
            long pauseNs = application.takeTurn();
            if (application.achievements() > achievements) {
                lastAchievementNs = network.nowNs();
            }
            Mismatch.require(network.nowNs() - lastAchievementNs < scale.patienceNs, application, "the program hangs");
            clockwork.run(pauseNs);
        }
    }
}

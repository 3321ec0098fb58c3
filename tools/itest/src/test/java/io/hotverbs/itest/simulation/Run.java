package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Provider;
import java.util.List;

/** One seed's run. Its clock jumps to whatever comes next: a packet, a timer or the application's turn. */
final class Run {

    private static final long NEVER = Long.MAX_VALUE;

    private final Network network;
    private final Scale scale;
    private final List<Machine> machines;
    private final Application application;
    private int rounds;

    Run(Provider provider, CardIdentity identity, Scale scale, Network network, Dice dice, Coverage coverage) {
        this.scale = scale;
        this.network = network;
        var first = new Machine("a", provider, identity, scale, network, dice, coverage);
        var second = new Machine("b", provider, identity, scale, network, dice, coverage);
        machines = List.of(first, second);
        var program = new Program(first, second, dice);
        machines.forEach(Machine::register);
        application = new Application(machines, program, dice, coverage);
    }

    void play() {
        long lastAchievementNs = 0;
        while (!application.isDone()) {
            long achievements = application.achievements();
            long pauseNs = application.takeTurn();
            if (application.achievements() > achievements) {
                lastAchievementNs = network.nowNs();
            }
            Mismatch.require(network.nowNs() - lastAchievementNs < scale.patienceNs, application, "the program hangs");
            runDevices(pauseNs);
        }
        // Stale packets are still on their way, and must change nothing.
        settle();
        machines.forEach(Machine::requireNothingMapped);
        application.stop();
        settle();
        application.judgeEnd();
    }

    private void runDevices(long durationNs) {
        long leftNs = durationNs;
        while (leftNs > 0) {
            long jumpNs = Math.min(round(), leftNs);
            network.advance(jumpNs);
            leftNs -= jumpNs;
        }
    }

    /** Runs until no packet is left. A device may keep a timer running for ever, so long ones are not waited for. */
    private void settle() {
        for (long idleNs = round(); idleNs < scale.patienceNs; idleNs = round()) {
            network.advance(idleNs);
        }
    }

    /** Gives each device a round, and returns how long both may then rest. */
    private long round() {
        Mismatch.require(++rounds < scale.mostRounds, application, "the devices never come to rest");
        long idleNs = NEVER;
        for (Machine machine : machines) {
            idleNs = Math.min(idleNs, machine.step());
        }
        return idleNs;
    }
}

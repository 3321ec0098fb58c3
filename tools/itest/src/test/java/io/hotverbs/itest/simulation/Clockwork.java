package io.hotverbs.itest.simulation;

import java.util.ArrayList;
import java.util.List;

/** Runs devices on the virtual clock, which jumps to whatever comes next: a packet, a timer or the application's turn. */
final class Clockwork {
    private static final long NEVER = Long.MAX_VALUE;

    private final List<SimulatedDevice> devices = new ArrayList<>();
    private final Network network;
    private final Scale scale;
    private final Object application;
    private int rounds;

    /** A failure quotes {@code application}. */
    Clockwork(Network network, Scale scale, Object application) {
        this.network = network;
        this.scale = scale;
        this.application = application;
    }

    void add(SimulatedDevice device) {
        devices.add(device);
    }

    void run(long durationNs) {
        long leftNs = durationNs;
        while (leftNs > 0) {
            long jumpNs = Math.min(round(), leftNs);
            network.advance(jumpNs);
            leftNs -= jumpNs;
        }
    }

    /** Runs until no packet is left. A device may keep a timer running for ever, so long ones are not waited for. */
    void settle() {
        for (long idleNs = round(); idleNs < scale.patienceNs; idleNs = round()) {
            network.advance(idleNs);
        }
    }

    /** Gives each device a round, and returns how long all may then rest. */
    private long round() {
        Mismatch.require(++rounds < scale.mostRounds, application, "the devices never come to rest");
        long idleNs = NEVER;
        for (SimulatedDevice device : devices) {
            idleNs = Math.min(idleNs, device.step());
        }
        return idleNs;
    }
}

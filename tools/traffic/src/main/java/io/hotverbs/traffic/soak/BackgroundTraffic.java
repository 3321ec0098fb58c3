package io.hotverbs.traffic.soak;

import io.hotverbs.traffic.RunningTraffic;
import io.hotverbs.traffic.SoakPlan;
import io.hotverbs.traffic.SoakResult;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Pauses;
import io.hotverbs.traffic.rig.Worker;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.DeviceAdmin;
import java.time.Instant;
import java.util.List;

/** {@link VerifiedTraffic} between devices that exist, for as long as somebody wants to swap them by hand. */
public final class BackgroundTraffic implements RunningTraffic {
    private final DeviceAdmin admin;
    private final List<Device> devices;
    private final long seed;
    private final Instant start = Instant.now();
    private final long startNs = System.nanoTime();
    private final Context one;
    private final Context other;
    private final VerifiedTraffic traffic;
    private final Worker<Tally> worker;

    public BackgroundTraffic(DeviceAdmin admin, Device first, Device second, SoakPlan plan) {
        this.admin = admin;
        this.devices = List.of(first, second);
        seed = plan.seed();
        one = first.open();
        other = second.open();
        try {
            traffic = LocalFlow.between(one, other, plan);
        } catch (RuntimeException refusal) {
            one.close();
            other.close();
            throw refusal;
        }
        worker = new Worker<>("traffic", traffic::run);
    }

    @Override
    public long messages() {
        return traffic.tally.messages.get();
    }

    @Override
    public boolean isRunning() {
        try {
            return !worker.isDone();
        } catch (VerbsException | WorkloadException died) {
            return false;
        }
    }

    @Override
    public SoakResult stop() {
        try (one;
                other;
                worker) {
            traffic.finish();
            Tally tally = worker.result();
            var pauses = new Pauses();
            admin.history().stream()
                    .filter(swap -> swap.failure() == null
                            && swap.time().isAfter(start)
                            && devices.stream().map(Device::name).anyMatch(swap.device()::equals))
                    .forEach(swap -> pauses.add(swap.pause()));
            return tally.result(pauses, 0, devices, seed, startNs);
        }
    }
}

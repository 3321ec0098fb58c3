package io.hotverbs.shell.commands;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.output.TrafficStatus;
import io.hotverbs.traffic.RunningTraffic;
import io.hotverbs.traffic.SoakPlan;
import io.hotverbs.traffic.SoakResult;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.verbs.VerbsException;
import org.jspecify.annotations.Nullable;

/** The one stream of traffic that may run between commands. */
final class BackgroundRun {
    private record Run(DeviceLease one, DeviceLease other, RunningTraffic traffic) {}

    private final ThroughputSampler meter;
    private @Nullable Run run;

    BackgroundRun(ThroughputSampler meter) {
        this.meter = meter;
    }

    synchronized void start(Services services, String device, String peer, SoakPlan plan) {
        if (run != null && run.traffic().isRunning()) {
            throw CommandException.failure("traffic is running already; end it with verbs:traffic --stop");
        }
        abandon();
        DeviceLease one = DeviceLease.of(services.bundle(), device);
        DeviceLease other = null;
        try {
            other = DeviceLease.of(services.bundle(), peer);
            run = new Run(one, other, services.workloads().startTraffic(one.device(), other.device(), plan));
        } catch (RuntimeException refusal) {
            one.close();
            if (other != null) {
                other.close();
            }
            throw refusal;
        }
        meter.hold();
    }

    synchronized TrafficStatus status() {
        return run == null
                ? new TrafficStatus(false, null, null, 0)
                : new TrafficStatus(
                        run.traffic().isRunning(),
                        run.one().device().name(),
                        run.other().device().name(),
                        run.traffic().messages());
    }

    synchronized SoakResult stop() {
        Run stopping = run;
        if (stopping == null) {
            throw CommandException.failure("no traffic is running");
        }
        run = null;
        meter.release();
        try (var _ = stopping.one();
                var _ = stopping.other()) {
            return stopping.traffic().stop();
        }
    }

    /** Stops it, if there is any, when nobody wants its result. */
    synchronized void abandon() {
        try {
            if (run != null) {
                stop();
            }
        } catch (VerbsException | WorkloadException died) {
            // It had lost a device.
        }
    }
}

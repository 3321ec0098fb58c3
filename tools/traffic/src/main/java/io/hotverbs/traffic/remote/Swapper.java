package io.hotverbs.traffic.remote;

import io.hotverbs.traffic.Meeting;
import io.hotverbs.traffic.rig.Editions;
import io.hotverbs.traffic.rig.Pauses;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.traffic.rig.Worker;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.MatchReport;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * Swaps a device's provider on a thread of its own, from one installed version to the next, as the traffic advances.
 * Afterwards the device has the one that it had.
 */
public final class Swapper implements AutoCloseable {

    private final DeviceAdmin devices;
    private final String device;
    private final List<String> providers;
    private final int swaps;
    private final long stepsPerSwap;
    private final Pauses pauses = new Pauses();
    private final AtomicLong steps = new AtomicLong();
    private final Worker<Boolean> worker;
    private volatile boolean stopping;

    /** The swaps are spread over the first half of {@code expectedSteps}. */
    public Swapper(DeviceAdmin devices, Meeting meeting, long expectedSteps) {
        this.devices = devices;
        this.device = meeting.device().name();
        this.swaps = meeting.swaps();
        this.stepsPerSwap = Math.max(1, expectedSteps / 2 / Math.max(1, swaps));
        this.providers = swaps == 0 ? List.of() : versionsFor(devices, device);
        this.worker = new Worker<>("swapper", this::run);
    }

    /** Returns the installed providers that match the device, with its current one last. */
    private static List<String> versionsFor(DeviceAdmin devices, String device) {
        Set<String> installed = devices.providers().stream()
                .filter(provider -> provider.extensionOf() == null)
                .map(Editions::idOf)
                .collect(Collectors.toSet());
        return devices.match(device).verdicts().stream()
                .filter(verdict -> verdict.matches() && installed.contains(verdict.provider()))
                .sorted(Comparator.comparing(MatchReport.Verdict::current))
                .map(MatchReport.Verdict::provider)
                .toList();
    }

    private boolean run() {
        for (int swap = 0; swap < swaps; swap++) {
            long due = steps.get() + stepsPerSwap;
            while (steps.get() < due && !stopping) {
                Waits.nap(Duration.ofMillis(1));
            }
            if (stopping) {
                break;
            }
            // Counted from the end, so that the last goes back to the first provider.
            pauses.add(devices.swap(device, providers.get(Math.floorMod(swap - swaps, providers.size())))
                    .pause());
        }
        return true;
    }

    /** Notes how many steps the traffic has made in all. */
    public void advanceTo(long step) {
        steps.lazySet(step);
    }

    /** Throws if a swap has failed. */
    public boolean isDone() {
        return worker.isDone();
    }

    /** Makes no more swaps, and returns those that were made. */
    public Pauses finish() {
        stop();
        var _ = isDone();
        return pauses;
    }

    /** Lets a swap that is under way end: if interrupted, it would go on uncounted and block the next one. */
    private void stop() {
        stopping = true;
        if (!Thread.currentThread().isInterrupted()) {
            worker.awaitEnd();
        }
        worker.close();
    }

    @Override
    public void close() {
        stop();
        if (pauses.count() > 0
                && pauses.count() < swaps
                && !Thread.currentThread().isInterrupted()) {
            devices.swap(device, providers.getLast());
        }
    }
}

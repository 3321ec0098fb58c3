package io.hotverbs.core.swap;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.core.driver.DeviceStatus;
import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.handover.Deadlines;
import io.hotverbs.core.handover.Handover;
import io.hotverbs.core.handover.SwapStep;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.SwapMode;
import io.hotverbs.verbs.admin.SwapReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;

/** The steps of a swap, in order. Until the last has opened the gate, a failure leaves the device as it was. */
public final class Swap {
    /** Loading and rehearsing keep the JIT compiler busy. If the gates closed now, the traffic would lose its core to that. */
    private static final Duration REST = Duration.ofMillis(30);

    private final ManagedDevice device;
    private final Demands demands;
    private final SwapMode mode;
    private final Catalog catalog;
    private final Deadlines deadlines;
    private final Map<String, String> failures;
    private final BiConsumer<Swap, SwapReport> onMoved;

    /** Why each candidate failed that {@link #toBest} tried, by its id. */
    public final Map<String, String> passedOver = new LinkedHashMap<>();

    /** {@code failures} gets, by candidate's id, why it failed. {@code onMoved} runs before anything else can move the device. */
    public Swap(
            ManagedDevice device,
            Demands demands,
            SwapMode mode,
            Catalog catalog,
            Deadlines deadlines,
            Map<String, String> failures,
            BiConsumer<Swap, SwapReport> onMoved) {
        this.device = device;
        this.demands = demands;
        this.mode = mode;
        this.catalog = catalog;
        this.deadlines = deadlines;
        this.failures = failures;
        this.onMoved = onMoved;
    }

    /** Moves the device to the first of these that matches it. */
    public SwapReport toNamed(List<Candidate> wanted) {
        return to(match(wanted));
    }

    public SwapReport toJar(Path jar, @Nullable Candidate last) {
        try (var trial = new Trial(catalog, deadlines.step())) {
            Bundle bundle = SwapStep.LOAD.run(() -> trial.installProvider(jar));
            Optional<String> objection = Imports.of(bundle, catalog.context).objection(jar.toString());
            if (objection.isPresent()) {
                throw SwapStep.MATCH.refusal(Errno.EOPNOTSUPP, objection.get());
            }
            return run(match(SwapStep.LOAD.run(() -> trial.start(bundle, jar, last))), trial, true);
        }
    }

    /** Moves the device to the first of these that matches it and can carry what is live on it. */
    public SwapReport toBest(List<Candidate> candidates) {
        StringJoiner reasons = new StringJoiner("; ");
        for (Candidate candidate : demands.selectForOperator(candidates)) {
            try {
                return to(candidate);
            } catch (VerbsException failure) {
                passedOver.put(candidate.id(), failure.reason());
                reasons.add("with " + candidate.id() + " " + failure.reason());
            }
        }
        throw new VerbsException(Errno.EOPNOTSUPP, reasons.toString());
    }

    /** Moves a parked device to an installed candidate, unrehearsed. If that starts {@code afresh}, no queue pair goes on. */
    public SwapReport inEmergency(Candidate candidate, boolean afresh) {
        Handover handover = device.handover();
        return move(
                candidate,
                () -> afresh
                        ? handover.afresh(candidate, demands.card(), deadlines)
                        : handover.to(candidate, demands.card(), deadlines));
    }

    private Candidate match(List<Candidate> wanted) {
        return SwapStep.MATCH.run(() -> {
            demands.requireSameKind(wanted);
            return demands.selectForOperator(wanted).getFirst();
        });
    }

    private SwapReport to(Candidate candidate) {
        try (var trial = new Trial(catalog, deadlines.step())) {
            // Matched again, because the framework may have wired a jar to another transport than was foreseen.
            Candidate loaded = match(List.of(SwapStep.LOAD.run(() -> trial.load(candidate))));
            SwapReport report = run(loaded, trial, candidate.needsInstalling());
            failures.remove(candidate.id());
            return report;
        } catch (VerbsException failure) {
            if (mode == SwapMode.FOR_REAL) {
                failures.put(candidate.id(), failure.reason());
            }
            throw failure;
        }
    }

    private SwapReport run(Candidate candidate, Trial trial, boolean isNewCode) {
        DeviceStatus status = device.status();
        // A card's first provider puts no traffic at risk.
        if (status.state() != DeviceState.UNMATCHED || isNewCode) {
            DriverSource predecessor =
                    status.source() != null && candidate.reads(status.source()) ? status.source() : candidate;
            int pairs = device.queuePairCount();
            SwapStep.REHEARSE.run(() -> deadlines.step().run(() -> {
                Rehearsal.run(device.card().scratch(), predecessor, candidate, demands.card(), pairs);
                return true;
            }));
            if (pairs > 0 && status.source() != null && !status.source().equals(candidate)) {
                LockSupport.parkNanos(REST.toNanos());
            }
        }
        if (mode == SwapMode.DRY_RUN) {
            return report(candidate, device.handover().prepareOnly(candidate, demands.card(), deadlines));
        }
        SwapReport report = move(candidate, () -> device.handover().to(candidate, demands.card(), deadlines));
        trial.keep();
        return report;
    }

    private SwapReport move(Candidate candidate, Supplier<Handover.Outcome> handover) {
        return device.handover().exclusively(() -> {
            SwapReport report = report(candidate, handover.get());
            onMoved.accept(this, report);
            return report;
        });
    }

    private SwapReport report(Candidate candidate, Handover.Outcome outcome) {
        return new SwapReport(
                device.card().name(),
                outcome.from(),
                candidate.id(),
                Duration.ofNanos(outcome.pauseNs()),
                outcome.queuePairs(),
                mode == SwapMode.DRY_RUN);
    }
}

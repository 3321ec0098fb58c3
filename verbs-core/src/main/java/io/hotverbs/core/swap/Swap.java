package io.hotverbs.core.swap;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.core.device.DriverSource;
import io.hotverbs.core.device.Handover;
import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.core.device.SwapStep;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.SwapReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** The steps of a swap, in order. Until the last has opened the gate, a failure leaves the device as it was. */
public final class Swap {
    private Swap() {}

    /** Returns those of {@code candidates} that can take the device, in the same order, or throws with all objections. */
    public static List<Candidate> match(ManagedDevice device, List<Candidate> candidates) {
        List<Candidate> matching = new ArrayList<>();
        StringJoiner objections = new StringJoiner("; ").setEmptyValue("no provider is active");
        for (Candidate candidate : candidates) {
            candidate
                    .manifest()
                    .objectionTo(device.card().identity(), device.handover().format())
                    .ifPresentOrElse(objections::add, () -> matching.add(candidate));
        }
        if (matching.isEmpty()) {
            throw new VerbsException(EOPNOTSUPP, objections.toString());
        }
        return matching;
    }

    /** Moves the device to the first of {@code candidates} that matches it. */
    public static SwapReport run(ManagedDevice device, List<Candidate> candidates) {
        Candidate candidate = SwapStep.MATCH.run(() -> match(device, candidates).getFirst());
        // A card's first provider puts no traffic at risk.
        if (device.status().state() != DeviceState.UNMATCHED) {
            DriverSource predecessor =
                    Objects.requireNonNullElse(device.status().source(), candidate);
            SwapStep.REHEARSE.run(() -> Rehearsal.run(device.card().scratch(), predecessor, candidate));
        }
        Handover.Outcome outcome = device.handover().to(candidate);
        return new SwapReport(
                device.card().name(),
                outcome.from(),
                candidate.id(),
                Duration.ofNanos(outcome.pauseNs()),
                outcome.queuePairs());
    }
}

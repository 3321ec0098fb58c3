package io.hotverbs.core;

import io.hotverbs.core.driver.DeviceStatus;
import io.hotverbs.core.driver.Fault;
import io.hotverbs.core.handover.Handover;
import io.hotverbs.core.swap.Candidate;
import io.hotverbs.core.swap.Demands;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Threads;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds another provider for a device whose own has failed, and puts that in quarantine. */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    /** How long posts and polls wait for the outcome. */
    private static final Duration CALLERS_PATIENCE = Duration.ofSeconds(2);

    private final Mover mover;
    private final Matchmaker matchmaker;

    Recovery(Mover mover, Matchmaker matchmaker) {
        this.mover = mover;
        this.matchmaker = matchmaker;
    }

    void standBy(PublishedDevice published) {
        published.device.setRescuer(fault -> start(() -> recover(published, fault)), CALLERS_PATIENCE);
    }

    /** Has a device leave a provider that works, but badly, if there is another. */
    void reject(PublishedDevice published, Candidate provider, String did) {
        start(() -> {
            if (!fallbacks(published, provider).isEmpty()) {
                published.device.reject(provider, did);
            }
        });
    }

    /** The swap thread may be busy for seconds. */
    private static void start(Runnable task) {
        Threads.named("hotverbs-recovery").newThread(task).start();
    }

    private void recover(PublishedDevice published, Fault fault) {
        LOG.error(
                "{} needs another driver, because {}", published.name(), PlainText.of(fault.reason()), fault.thrown());
        Handover handover = published.device.handover();
        try {
            var _ = handover.exclusively(() -> {
                handover.salvage(mover.deadlines.cut());
                replace(published, (Candidate) fault.source(), fault);
                return true;
            });
        } catch (RuntimeException | Error failure) {
            LOG.error("The recovery of {} has failed", published.name(), failure);
            waitForProvider(published);
        }
    }

    private void replace(PublishedDevice published, Candidate failed, Fault fault) {
        Mover.Wish wish = mover.wish(published, SwapRecord.Cause.FAULT, failed.id());
        mover.record(wish, failed.id(), failed.id(), Duration.ZERO, "it " + fault.what());
        String reason = "on " + published.name() + " it " + fault.what();
        if (!published.device.isRecovering()) {
            // A swap that the operator had begun has come first, or the card is gone.
            return;
        }
        boolean mayRestart = published.lineage.countFault() && !failed.isWithdrawn();
        List<Candidate> others = fallbacks(published, failed);
        if (mayRestart
                && fault.isOfTheJvm()
                && moveToFirst(published, List.of(failed)).isPresent()) {
            return;
        }
        Optional<Candidate> successor = moveToFirst(published, others);
        if (successor.isPresent()) {
            blame(published, failed.partsNotIn(successor.get()), reason);
        } else if (failed.isWithdrawn()) {
            waitForProvider(published);
        } else if (!mayRestart || moveToFirst(published, List.of(failed)).isEmpty()) {
            blame(published, List.of(failed.parts().getLast()), reason);
            giveUp(published);
        }
    }

    /**
     * Returns the installed candidates that suit the card, those that the device has had first. A pin does not outweigh its loss. Nor does
     * the quarantine of one that has served it well, which comes last.
     */
    private List<Candidate> fallbacks(PublishedDevice published, Candidate failed) {
        Demands demands = mover.demandsOf(published).withoutPin().withoutState();
        List<String> earlier = published.lineage.earlier();
        return mover.catalog.candidates(failed).stream()
                .filter(candidate -> !candidate.needsInstalling()
                        && !failed.partsNotIn(candidate).isEmpty())
                .filter(candidate ->
                        (earlier.contains(candidate.id()) ? demands.withoutQuarantine() : demands).areMetBy(candidate))
                .sorted(Comparator.comparing((Candidate candidate) -> !demands.areMetBy(candidate))
                        .thenComparingInt(candidate ->
                                earlier.contains(candidate.id()) ? earlier.indexOf(candidate.id()) : earlier.size()))
                .toList();
    }

    /** One that can take over the queue pairs comes before all that cannot. None is rehearsed, since traffic is waiting. */
    private Optional<Candidate> moveToFirst(PublishedDevice published, List<Candidate> candidates) {
        return candidates.stream()
                .filter(candidate -> move(published, candidate, false))
                .findFirst()
                .or(() -> candidates.stream()
                        .filter(candidate -> move(published, candidate, true))
                        .findFirst());
    }

    private boolean move(PublishedDevice published, Candidate candidate, boolean afresh) {
        Mover.Wish wish = mover.wish(published, SwapRecord.Cause.RECOVERY, candidate.id());
        try {
            mover.move(wish, swap -> swap.inEmergency(candidate, afresh));
            return true;
        } catch (VerbsException _) {
            // It is in the history.
            return false;
        }
    }

    private void blame(PublishedDevice published, List<String> culprits, String reason) {
        culprits.forEach(id -> mover.quarantine.add(id, reason));
        if (!mover.demandsOf(published).allowsPinned(published.candidate()) || published.device.isRecovering()) {
            mover.pins.setRegardless(published.name(), null);
        }
        for (PublishedDevice other : matchmaker.devices()) {
            Probation probation = other.probation;
            if (probation != null && culprits.stream().anyMatch(probation.provider::has)) {
                reject(other, probation.provider, "has failed on " + published.name());
            }
        }
    }

    private void giveUp(PublishedDevice published) {
        published.lineage.onGivenUp();
        Demands demands = mover.demandsOf(published);
        if (mover.catalog.candidates(null).stream().anyMatch(jar -> jar.needsInstalling() && demands.areMetBy(jar))) {
            waitForProvider(published);
        } else {
            DeviceStatus parked = published.device.status();
            published.device.handover().giveUp(parked, parked.reason() + ", and no other can take over");
        }
    }

    private void waitForProvider(PublishedDevice published) {
        published.device.stopRecovering();
        matchmaker.awaitProvider(published);
        matchmaker.findProvidersLater();
    }
}

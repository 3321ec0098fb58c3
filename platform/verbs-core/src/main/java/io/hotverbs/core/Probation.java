package io.hotverbs.core;

import io.hotverbs.core.handle.PairFailure;
import io.hotverbs.core.swap.Candidate;
import io.hotverbs.verbs.CompletionStatus;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The time after a swap in which a device's new provider is held against its predecessor. It is thread-safe. */
final class Probation {
    /** How a probation can end. */
    enum End {
        PASSED,
        /** Its time is over, but queue pairs have failed, for which it may or may not be to blame. */
        IN_DOUBT,
        /** The device has gone to another provider, for whatever reason. */
        LEFT,
        CARD_REMOVED
    }

    /** Of the watchdog's last {@link Conduct#LOOKS}. */
    private static final int STALLS_FOR_VERDICT = 8;

    /** One long call may be loading a class, or be a hang. */
    private static final int CALLS_FOR_VERDICT = 3;

    private static final int RELAPSES_FOR_VERDICT = 3;

    /** How many times as bad as its predecessor a provider must be. */
    private static final int MARGIN = 3;

    /** The others are what a peer causes that has died, is slow or sends the wrong thing. */
    private static final Set<CompletionStatus> LOCAL_ERRORS = EnumSet.of(
            CompletionStatus.LOC_PROT_ERR,
            CompletionStatus.LOC_QP_OP_ERR,
            CompletionStatus.BAD_RESP_ERR,
            CompletionStatus.GENERAL_ERR);

    final Candidate provider;
    final CompletableFuture<End> end = new CompletableFuture<>();

    private final long startNs = System.nanoTime();
    private final Duration length;
    private final int pairsTakenOver;
    private final int predecessorsStalls;
    private final int predecessorsFailures;

    /** When the first of the pairs failed that it has taken over. What the application does to new ones alone proves nothing. */
    private OptionalLong troubleSinceNs = OptionalLong.empty();

    private int failures;
    private int brokenPairs;
    private int relapses;
    private @Nullable String verdict;

    Probation(Candidate provider, Duration length, int pairsTakenOver, Conduct predecessor) {
        this.provider = provider;
        this.length = length;
        this.pairsTakenOver = pairsTakenOver;
        predecessorsStalls = predecessor.stalls();
        predecessorsFailures = predecessor.failuresWithin(length);
    }

    Duration left() {
        return length.minusNanos(System.nanoTime() - startNs);
    }

    synchronized void onPairFailed(PairFailure failure) {
        failures++;
        int weight = LOCAL_ERRORS.contains(failure.status()) ? 1 : 0;
        if (failure.connectedNs() - startNs < 0) {
            troubleSinceNs = OptionalLong.of(troubleSinceNs.orElse(System.nanoTime()));
            brokenPairs += weight;
        } else if (troubleSinceNs.isPresent() && failure.connectedNs() - troubleSinceNs.getAsLong() > 0) {
            relapses += weight;
        }
        boolean isDamning = failure.status() == CompletionStatus.GENERAL_ERR
                || brokenPairs >= Math.max(2, pairsTakenOver / 2)
                || relapses >= RELAPSES_FOR_VERDICT;
        if (isDamning && failures > MARGIN * predecessorsFailures) {
            verdict = "failed " + failures + " queue pairs on probation, the last with " + failure.status();
        }
    }

    synchronized End endWithoutVerdict() {
        return troubleSinceNs.isPresent() && failures > MARGIN * predecessorsFailures ? End.IN_DOUBT : End.PASSED;
    }

    /** Returns what the provider has done that its predecessor did not, if that is enough to roll it back. */
    synchronized Optional<String> verdict(Conduct conduct) {
        int stalls = conduct.stalls();
        return stalls >= STALLS_FOR_VERDICT
                        && conduct.stalledCalls() >= CALLS_FOR_VERDICT
                        && stalls > MARGIN * predecessorsStalls
                ? Optional.of("stalled on probation, at " + stalls + " of " + conduct.looks() + " looks")
                : Optional.ofNullable(verdict);
    }
}

package io.hotverbs.traffic.soak;

import io.hotverbs.traffic.rig.Waits;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The soak's loop: keeps all the flows of its ends busy, from one thread. */
final class VerifiedTraffic {

    private static final int POLL_BATCH = 64;

    final Tally tally;

    private final List<SoakEnd> ends;
    private final List<Flow> flows;
    private final Duration patience;
    private volatile boolean wanted = true;

    VerifiedTraffic(Duration patience, SoakEnd... ends) {
        this.patience = patience;
        this.ends = List.of(ends);
        tally = ends[0].tally;
        flows = Stream.of(ends).flatMap(SoakEnd::flows).toList();
    }

    /** Starts no more requests. {@link #run} returns when those under way have ended. */
    void finish() {
        wanted = false;
    }

    Tally run() {
        return run(() -> {});
    }

    /** Goes on until it {@linkplain #isOver is over}, or nothing has completed for longer than the patience. */
    Tally run(Runnable eachTurn) {
        long lastCompletionNs = System.nanoTime();
        while (!isOver() && System.nanoTime() - lastCompletionNs < patience.toNanos()) {
            Waits.checkInterrupt();
            for (Flow flow : flows) {
                flow.pump(wanted);
            }
            for (int polls = 0; polls <= flows.size() / POLL_BATCH; polls++) {
                for (SoakEnd end : ends) {
                    if (end.poll(POLL_BATCH) > 0) {
                        lastCompletionNs = System.nanoTime();
                    }
                }
            }
            eachTurn.run();
        }
        flows.forEach(Flow::countMissing);
        return tally;
    }

    /** Returns whether every flow has failed or, after {@link #finish}, has nothing under way. */
    boolean isOver() {
        return flows.stream().allMatch(wanted ? Flow::hasFailed : Flow::isSettled);
    }
}

package io.hotverbs.traffic.soak;

import io.hotverbs.traffic.SoakPlan;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Keeps checked traffic flowing both ways on each connection between two contexts, from one thread. */
final class VerifiedTraffic {
    private static final int MAX_WINDOW = 8;
    private static final long MEMORY_BUDGET = 2L << 30;
    private static final int POLL_BATCH = 64;

    final Tally tally = new Tally();

    private final SoakEnd left;
    private final SoakEnd right;
    private final List<Flow> flows = new ArrayList<>();
    private final Duration patience;
    private volatile boolean wanted = true;

    VerifiedTraffic(Context one, Context other, SoakPlan plan) {
        // Each connection has two flows, each flow a slot on both sides, and half of one in a pool.
        long bytesPerWindowSlot = (plan.sharedReceives() ? 5L : 4L) * plan.queuePairs() * plan.size();
        if (bytesPerWindowSlot > MEMORY_BUDGET) {
            throw new WorkloadException(plan.queuePairs() + " queue pairs with messages of " + plan.size()
                    + " bytes need " + (bytesPerWindowSlot >> 20) + " MiB of buffers, and the limit is "
                    + (MEMORY_BUDGET >> 20));
        }
        int window = (int) Math.min(MAX_WINDOW, MEMORY_BUDGET / bytesPerWindowSlot);
        patience = Duration.ofSeconds(10).plus(plan.delay().multipliedBy(20));
        var random = new SplittableRandom(plan.seed());
        byte[] pattern = new byte[Math.toIntExact(plan.size() + SoakEnd.PATTERN_STARTS)];
        random.nextBytes(pattern);
        left = new SoakEnd(one, plan, window, pattern);
        right = new SoakEnd(other, plan, window, pattern);
        var overrides = QueuePairAttributes.NONE.with(QueuePairAttribute.TIMEOUT, timeoutCodeFor(plan));
        for (int i = 0; i < plan.queuePairs(); i++) {
            QueuePair leftPair = left.createQueuePair(window);
            QueuePair rightPair = right.createQueuePair(window);
            leftPair.connect(rightPair.endpoint(), overrides);
            rightPair.connect(leftPair.endpoint(), overrides);
            var rightward = new Flow(left, leftPair, right, rightPair, window, plan.size(), random.split(), tally);
            var leftward = new Flow(right, rightPair, left, leftPair, window, plan.size(), random.split(), tally);
            left.route(leftPair, rightward, leftward);
            right.route(rightPair, leftward, rightward);
            flows.add(rightward);
            flows.add(leftward);
        }
    }

    /** The usual 67 ms, or more where the delay, or a turn for each queue pair, would not fit in that. */
    private static int timeoutCodeFor(SoakPlan plan) {
        long neededNs = 4 * plan.delay().toNanos() + 200_000L * plan.queuePairs();
        return Math.max(14, Long.SIZE - Long.numberOfLeadingZeros(neededNs / 4096));
    }

    /** Starts no more requests. {@link #run} returns when those under way have ended. */
    void finish() {
        wanted = false;
    }

    Tally run() {
        long lastCompletionNs = System.nanoTime();
        while (!isOver() && System.nanoTime() - lastCompletionNs < patience.toNanos()) {
            Waits.checkInterrupt();
            for (Flow flow : flows) {
                flow.pump(wanted);
            }
            for (int polls = 0; polls <= flows.size() / POLL_BATCH; polls++) {
                if (left.poll(POLL_BATCH) + right.poll(POLL_BATCH) > 0) {
                    lastCompletionNs = System.nanoTime();
                }
            }
        }
        flows.forEach(Flow::closeBooks);
        return tally;
    }

    private boolean isOver() {
        return flows.stream().allMatch(wanted ? Flow::hasFailed : Flow::isSettled);
    }
}

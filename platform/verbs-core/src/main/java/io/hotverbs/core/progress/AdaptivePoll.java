package io.hotverbs.core.progress;

import org.jspecify.annotations.Nullable;

/**
 * Decides whether a thread that has run out of work polls for a moment before it sleeps. That pays only if the work comes in
 * time, which it cannot while its sender is waiting for a core. So it keeps an account: a poll that finds work earns the wake-up
 * that it has saved, one in vain costs its time, and there is no polling while in debt. One thread at a time uses it.
 */
final class AdaptivePoll {
    /** What the thread is to do after a round without work. */
    enum Step {
        SPIN,
        /** Its sender may be waiting for this very core. */
        YIELD,
        SLEEP
    }

    private static final long WAKE_UP_NS = 20_000;
    /** What each sleep pays off, and so what polls in vain cost for each sleep in the long run. */
    private static final long INSTALMENT_NS = 500;

    private static final int MOST_POLLS_IN_CREDIT = 16;
    /** Longer than a round trip to a thread that polls on another core. */
    private static final long SPIN_NS = 4_000;
    /** A yield that takes longer has let another thread run. */
    private static final long SWITCH_NS = 2_000;
    /** One that takes longer still has lost a time slice to a thread that computes. Such yields may take a hundredth of the time. */
    private static final long SLICE_NS = 700_000;

    private static final int TIME_PER_LOST_SLICE = 100;

    /** The last one, or null while the thread has work. */
    private @Nullable Step step;

    private long idleSinceNs;
    private long steppedNs;
    private long creditNs;
    private long longestNs;
    private boolean sharesCore;
    private long lostSliceNs;
    private long lostSliceAtNs;

    /** Called after a round without work. {@code limitNs} is how long a poll may last. */
    Step next(long nowNs, long limitNs) {
        if (step == null) {
            idleSinceNs = nowNs;
            longestNs = creditNs < 0 ? 0 : limitNs;
            creditNs += creditNs < 0 ? INSTALMENT_NS : 0;
        } else if (step == Step.SLEEP) {
            return step;
        }
        learnFromYield(nowNs);
        if (nowNs - idleSinceNs >= longestNs) {
            creditNs -= longestNs;
            step = Step.SLEEP;
        } else {
            boolean mayYield = lostSliceNs == 0 || nowNs - lostSliceAtNs > TIME_PER_LOST_SLICE * lostSliceNs;
            step = mayYield && (sharesCore || nowNs - idleSinceNs > SPIN_NS) ? Step.YIELD : Step.SPIN;
        }
        steppedNs = nowNs;
        return step;
    }

    private void learnFromYield(long nowNs) {
        if (step == Step.YIELD) {
            sharesCore = nowNs - steppedNs > SWITCH_NS;
            if (nowNs - steppedNs > SLICE_NS) {
                lostSliceNs = Math.min(nowNs - steppedNs, 8 * SLICE_NS);
                lostSliceAtNs = nowNs;
            }
        }
    }

    /** Returns whether the poll of this idle spell is over. */
    boolean hasEnded() {
        return step == Step.SLEEP;
    }

    /** Ends an idle spell. Work that is found late, because the thread had lost its core, counts against polling. */
    void onWork(long nowNs) {
        if (step != null && step != Step.SLEEP) {
            learnFromYield(nowNs);
            creditNs += nowNs - idleSinceNs < longestNs ? WAKE_UP_NS : -longestNs;
            creditNs = Math.min(creditNs, MOST_POLLS_IN_CREDIT * longestNs);
        }
        step = null;
    }

    /** Ends an idle spell that says nothing about polling. */
    void forgetSpell() {
        step = null;
    }

    /** Takes the {@linkplain #next next} step, unless that is to sleep. Returns whether it did. */
    @SuppressWarnings("ThreadPriorityCheck")
    boolean goesOn(long nowNs, long limitNs) {
        Step next = next(nowNs, limitNs);
        // A virtual thread might not get its carrier back, while the shard relies on it.
        if (next == Step.YIELD && !Thread.currentThread().isVirtual()) {
            Thread.yield();
        }
        return next != Step.SLEEP;
    }
}

package io.hotverbs.core.progress;

/**
 * Decides whether a thread that has run out of work polls for a moment before it sleeps. That pays only if the work comes in
 * time, which it cannot while its sender is waiting for a core. So each poll in vain doubles the number of idle spells that go
 * without one. One thread at a time uses it.
 */
final class AdaptivePoll {
    /** So polls in vain take a few hundredths of a microsecond for each sleep. */
    private static final int MOST_SKIPS = 1024;

    private enum State {
        BUSY,
        POLLING,
        SLEEPING
    }

    private State state = State.BUSY;
    private long untilNs;
    private int penalty;
    private int skipsLeft;

    /** Called after a round without work. Returns whether to do another rather than sleep. */
    boolean goesOn(long nowNs, long longestNs) {
        if (state == State.BUSY) {
            state = skipsLeft == 0 && longestNs > 0 ? State.POLLING : State.SLEEPING;
            skipsLeft = Math.max(0, skipsLeft - 1);
            untilNs = nowNs + longestNs;
        } else if (state == State.POLLING && nowNs - untilNs >= 0) {
            state = State.SLEEPING;
            onPolledInVain();
        }
        return state == State.POLLING;
    }

    /** Returns whether {@link #goesOn} has said no in this idle spell. */
    boolean hasEnded() {
        return state == State.SLEEPING;
    }

    /** Ends an idle spell. Work that is found late, because the thread had lost its core, counts against polling. */
    void onWork(long nowNs) {
        if (state == State.POLLING && nowNs - untilNs >= 0) {
            onPolledInVain();
        } else if (state == State.POLLING) {
            penalty -= Math.ceilDiv(penalty, 8);
        }
        state = State.BUSY;
    }

    /** Ends an idle spell that says nothing about polling. */
    void forgetSpell() {
        state = State.BUSY;
    }

    private void onPolledInVain() {
        skipsLeft = penalty;
        penalty = Math.min(2 * penalty + 1, MOST_SKIPS);
    }
}

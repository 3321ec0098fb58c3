package io.hotverbs.channel.internal;

/**
 * The channels of an event loop. Its thread does their devices' work while it waits, so that an arrival wakes that thread and no
 * other. One thread at a time uses it, and any may call {@link #wake}.
 */
public interface WaitSet {
    /** A channel's place in a set. */
    interface Member {
        /** Returns which of the operations would not return 0. The listener runs once when that comes to hold for one of the others. */
        int readyOps(int operations);

        void remove();
    }

    /** Adds a channel. The listener may run on any thread and without cause. It holds the channel's lock, so it must not block. */
    Member add(PolledChannel channel, Runnable listener);

    /** Takes what has arrived, without waiting. */
    void poll();

    /** Takes what arrives until {@link #wake} or the timeout. */
    void await(long timeoutNs) throws InterruptedException;

    /** Ends the present {@link #await}, or else the next. */
    void wake();

    /** Has other threads take what arrives until {@link #comeBack}, because this one is about to sleep on something else. */
    void goAway();

    void comeBack();
}

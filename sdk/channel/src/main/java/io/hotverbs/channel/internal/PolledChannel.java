package io.hotverbs.channel.internal;

import java.nio.channels.SelectionKey;

/**
 * What a socket needs of a channel in non-blocking mode. Every {@code VerbsChannel} is one. An <i>operation</i> is
 * {@link SelectionKey#OP_READ} or {@link SelectionKey#OP_WRITE}.
 */
public interface PolledChannel {
    /** Waits until an operation would not return 0, or until the timeout. It may return early. An interrupt does the channel no harm. */
    void await(int operation, long timeoutNs) throws InterruptedException;

    /** Returns an empty set, which takes any channel. */
    WaitSet newWaitSet();

    /** Has the channel count as readable from now on. The caller must not read any more. */
    void shutdownInput();

    /** Returns whether the peer has ended its direction in good order. */
    boolean hasPeerFinished();

    /** Returns whether the peer has closed the channel in good order. */
    boolean hasPeerClosed();

    /** Returns whether the peer has broken the channel off. */
    boolean hasPeerReset();

    /** Closes it in the background. The peer can read all that was written, and then gets a reset. */
    void resetAfterSending();

    /** Returns whether the peer's device has all that was written before the channel was closed, or never will. It waits for that until the timeout. */
    boolean awaitArrival(long timeoutNs) throws InterruptedException;

    /** Takes what has arrived and ends the channel, because the caller knows that the peer is gone. */
    void onPeerGone();

    /** Has an action run once, under the channel's lock, when nothing more will be sent or received. */
    void whenEnded(Runnable action);
}

package io.hotverbs.nio.socket;

import java.net.SocketTimeoutException;
import java.nio.channels.ClosedByInterruptException;

/** What every blocking call checks before it waits. */
final class Waits {
    private Waits() {}

    /** Returns the time for {@link #timeLeft}, which needs none without a timeout. */
    static long start(long timeoutNs) {
        return timeoutNs == Flow.FOREVER || timeoutNs == Flow.NO_WAIT ? 0 : System.nanoTime();
    }

    /** Returns a positive time, or throws. After an interrupt, the caller must close the channel. */
    static long timeLeft(long startNs, long timeoutNs, String call)
            throws SocketTimeoutException, ClosedByInterruptException {
        requireNoInterrupt();
        long leftNs = timeoutNs == Flow.FOREVER ? timeoutNs : timeoutNs - (System.nanoTime() - startNs);
        if (leftNs <= 0) {
            throw new SocketTimeoutException(call + " timed out");
        }
        return leftNs;
    }

    static void requireNoInterrupt() throws ClosedByInterruptException {
        if (Thread.currentThread().isInterrupted()) {
            throw new ClosedByInterruptException();
        }
    }
}

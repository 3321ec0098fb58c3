package io.hotverbs.traffic;

/**
 * A finished demo.
 *
 * @param swaps those of both sides together
 * @param consumerRestarts activations of the two streaming components beyond the first of each
 * @param paced whether the stream was slowed so that the swaps fell inside it, which lowers {@code gbPerS}
 */
public record DemoResult(
        long bytes,
        String sha256Sent,
        String sha256Received,
        int swaps,
        int consumerRestarts,
        double pauseUsP50,
        double seconds,
        double gbPerS,
        boolean paced) {
    /** Returns whether the copy is identical and no consumer was restarted. */
    public boolean passed() {
        return sha256Sent.equals(sha256Received) && consumerRestarts == 0;
    }
}

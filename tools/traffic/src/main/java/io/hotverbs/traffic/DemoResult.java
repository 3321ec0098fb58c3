package io.hotverbs.traffic;

import org.jspecify.annotations.Nullable;

/**
 * A finished demo, or its second part.
 *
 * @param swaps those of both sides together
 * @param consumerRestarts activations of the two streaming components beyond the first of each
 * @param paced whether the stream was slowed so that the swaps fell inside it, which lowers {@code gbPerS}
 * @param tidResends how often the sender went back to send TID RDMA data again
 * @param rollback what became of the faulty provider, or null in the second part
 * @param secondPart the stream of generated data on hfi1 cards, or null in the second part itself
 * @param thirdPart the stream that goes from one card to another, or null in the second part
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
        boolean paced,
        long tidResends,
        long tidResyncs,
        @Nullable RollbackResult rollback,
        @Nullable DemoResult secondPart,
        @Nullable FailoverResult thirdPart) {

    /** Returns whether each copy is identical and no consumer was restarted. */
    public boolean passed() {
        return sha256Sent.equals(sha256Received)
                && consumerRestarts == 0
                && (secondPart == null || secondPart.passed())
                && (thirdPart == null || thirdPart.passed());
    }

    public DemoResult followedBy(DemoResult second, FailoverResult third) {
        return new DemoResult(
                bytes,
                sha256Sent,
                sha256Received,
                swaps,
                consumerRestarts,
                pauseUsP50,
                seconds,
                gbPerS,
                paced,
                tidResends,
                tidResyncs,
                rollback,
                second,
                third);
    }
}

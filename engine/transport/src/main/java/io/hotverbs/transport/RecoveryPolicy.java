package io.hotverbs.transport;

/**
 * How a requester recovers from loss. It always goes back to the first unacknowledged PSN (go-back-N); the policy says
 * what that costs and how it starts again. The defaults are InfiniBand's.
 */
public interface RecoveryPolicy {
    /** For a link that loses packets only through a fault. */
    RecoveryPolicy LOSSLESS = new RecoveryPolicy() {};

    /** For a link that drops packets whenever the peer falls behind, as a UDP socket does. */
    RecoveryPolicy LOSSY = new RecoveryPolicy() {
        // Linux acknowledges only when it is asked to.
        @Override
        public boolean requestsAckForEveryMessage() {
            return true;
        }

        @Override
        public boolean triesWithoutAckRequests() {
            return true;
        }

        // A gap shows that the peer is alive and only too slow. If the resend is lost too, the timeout costs a retry.
        @Override
        public boolean gapCostsRetry() {
            return false;
        }

        @Override
        public boolean probesAfterTimeout() {
            return true;
        }
    };

    /** Returns whether unsignalled messages set AckReq too. */
    default boolean requestsAckForEveryMessage() {
        return false;
    }

    /** Returns whether they stop doing so once the peer has acknowledged one unasked, as {@link AckRequests} describes. */
    default boolean triesWithoutAckRequests() {
        return false;
    }

    /** Returns whether going back for a gap in the PSNs uses up one of the QP's retries. */
    default boolean gapCostsRetry() {
        return true;
    }

    /** Returns whether a sequence NAK resets the count of retries, as an ACK does. */
    default boolean sequenceNakResetsRetries() {
        return false;
    }

    /** Returns whether a timeout counts even if the requester has had no turn to send since it last went back. */
    default boolean timeoutCountsBeforeResend() {
        return true;
    }

    /** Returns whether, after a timeout, one packet goes alone and the rest wait for its answer. */
    default boolean probesAfterTimeout() {
        return false;
    }
}

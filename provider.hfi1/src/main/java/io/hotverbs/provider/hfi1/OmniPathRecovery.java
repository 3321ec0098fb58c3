package io.hotverbs.provider.hfi1;

import io.hotverbs.transport.RecoveryPolicy;

/** How Omni-Path's RC recovers from loss. On a lossy link, congestion explains gaps and waits, as it does for RoCE. */
record OmniPathRecovery(boolean isLossy) implements RecoveryPolicy {
    @Override
    public boolean requestsAckForEveryMessage() {
        return true;
    }

    @Override
    public boolean gapCostsRetry() {
        return !isLossy;
    }

    @Override
    public boolean sequenceNakResetsRetries() {
        return true;
    }

    /** Responses go first, so a requester may wait a whole timeout for its turn through no fault of the peer's. */
    @Override
    public boolean timeoutCountsBeforeResend() {
        return isLossy;
    }

    @Override
    public boolean probesAfterTimeout() {
        return true;
    }
}

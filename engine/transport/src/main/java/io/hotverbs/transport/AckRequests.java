package io.hotverbs.transport;

/**
 * Decides whether an unsignalled message asks for an ACK. A Hotverbs responder acknowledges such messages together, unasked, which
 * saves a packet each. Linux acknowledges only those that ask. So where the peer could be either, all messages ask, but for a trial now
 * and then. If just that one is acknowledged, the asking stops. If it is the last for a while, Linux costs it one timeout.
 */
final class AckRequests {
    /** Only a busy connection makes a trial, and each that proves nothing puts the next off by this factor. */
    private static final int TRIAL_SPACING = 64;

    private static final long NO_TRIAL = -1;

    private final RecoveryPolicy policy;

    // These are in no checkpoint, so a new driver makes the trial again.
    private boolean asks;
    private long messages;
    private long nextTrial;
    private long trialPsn;

    AckRequests(RecoveryPolicy policy) {
        this.policy = policy;
        reset();
    }

    /** Returns whether a message that ends at this PSN must ask, although nobody waits for it. */
    boolean mustAsk(long psn, Settings settings) {
        if (asks && ++messages == nextTrial && settings.retries() > 0 && settings.timeoutNs() > 0) {
            nextTrial *= TRIAL_SPACING;
            trialPsn = psn;
        }
        return asks && psn != trialPsn;
    }

    void onAck(long psn) {
        if (psn == trialPsn) {
            asks = false;
        }
    }

    /** A resent packet asks, and so its ACK proves nothing. And the silence may have been a peer's that needs asking after all. */
    void onResend() {
        trialPsn = NO_TRIAL;
        if (asks != policy.requestsAckForEveryMessage()) {
            reset();
        }
    }

    void reset() {
        asks = policy.requestsAckForEveryMessage();
        messages = 0;
        nextTrial = policy.triesWithoutAckRequests() ? TRIAL_SPACING : NO_TRIAL;
        trialPsn = NO_TRIAL;
    }
}

package io.hotverbs.transport;

/**
 * Resends one packet long before the ACK timeout, to learn how far the peer has got. No NAK reports the loss of a last
 * packet, of an ACK or of a resent packet, and waiting out the timeout for each would leave a lossy route mostly idle.
 */
final class TailLossProbe {
    private final ReliableConnection connection;
    private final CongestionWindow cwnd;
    private final Runnable onProbe;
    private final Timers.Timer timer;

    /** Probes since the last progress. Each waits twice as long as the one before. */
    private int unanswered;

    private boolean wasProbeAnswered;
    private long answersSeen;

    TailLossProbe(ReliableConnection connection, CongestionWindow cwnd, Runnable onProbe) {
        this.connection = connection;
        this.cwnd = cwnd;
        this.onProbe = onProbe;
        this.timer = connection.newTimer(this::probe);
    }

    void onSent() {
        if (cwnd.probeNs != 0) {
            answersSeen = cwnd.answers;
            long waitNs = cwnd.probeNs << unanswered;
            timer.start(connection.settings.retries() > 0 && waitNs < connection.settings.timeoutNs() / 4 ? waitNs : 0);
        }
    }

    void onAnswer(long acknowledgedPsns) {
        // If the first answer was only late, the probe draws a second one that acknowledges nothing new.
        if (wasProbeAnswered) {
            cwnd.onProbeAnswered(acknowledgedPsns > 0);
        }
        wasProbeAnswered = acknowledgedPsns > 0 && unanswered > 0;
        if (acknowledgedPsns > 0) {
            unanswered = 0;
            onSent();
        }
    }

    void stop() {
        unanswered = 0;
        timer.stop();
    }

    private void probe() {
        // While other connections get answers, this one's may simply be queued behind theirs.
        if (answersSeen != cwnd.answers) {
            if (connection.window.hasUnacknowledged()) {
                onSent();
            }
        } else if (connection.sendProbe()) {
            unanswered++;
            onProbe.run();
        }
    }
}

package io.hotverbs.transport;

/**
 * Asks where the peer is long before the timeout does. No NAK follows the loss of a last packet, an answer or a packet
 * that was sent again, and on a route that loses packets, waiting out the timeout for each would leave it idle most of the time.
 */
final class TailLossProbe {
    private final ReliableConnection connection;
    private final CongestionWindow route;
    private final Runnable onProbe;
    private final Timers.Timer timer;

    /** Probes since the last progress. Each waits twice as long as the one before. */
    private int unanswered;

    private boolean awaitsVerdict;
    private long answersSeen;

    TailLossProbe(ReliableConnection connection, CongestionWindow route, Runnable onProbe) {
        this.connection = connection;
        this.route = route;
        this.onProbe = onProbe;
        this.timer = connection.newTimer(this::probe);
    }

    void onSent() {
        if (route.probeNs != 0) {
            answersSeen = route.answers;
            long waitNs = route.probeNs << unanswered;
            timer.start(connection.settings.retries() > 0 && waitNs < connection.settings.timeoutNs() / 4 ? waitNs : 0);
        }
    }

    void onAnswer(long acknowledgedPsns) {
        // If the answer was only late, the probe gets one too, which says nothing new.
        if (awaitsVerdict) {
            route.onProbeAnswered(acknowledgedPsns > 0);
        }
        awaitsVerdict = acknowledgedPsns > 0 && unanswered > 0;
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
        // While others get answers, this one's may only be in line behind theirs.
        if (answersSeen != route.answers) {
            if (connection.window.hasUnacknowledged()) {
                onSent();
            }
        } else if (connection.probeEarly()) {
            unanswered++;
            onProbe.run();
        }
    }
}

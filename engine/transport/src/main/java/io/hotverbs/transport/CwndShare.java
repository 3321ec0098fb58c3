package io.hotverbs.transport;

/** Congestion control on a lossy link: one connection's share of the {@link CongestionWindow} of its route. */
final class CwndShare implements CongestionControl {
    /** A responder has no congestion window, so the requester paces it by asking for this many packets at a time. */
    private static final int PACKETS_PER_READ = 16;

    /** How long a connection waits for a grant on a silent route before it sends a probe, whatever its own timeout is. */
    private static final long STALL_NS = Settings.timeoutNs(14);

    private final ReliableConnection connection;
    private final SendWindow window;
    private final CongestionWindow cwnd;
    private final Timers.Timer stallTimer;
    private final TailLossProbe tailLossProbe;

    /** What the window counts for this connection: its packets in flight, and those that it has been granted. */
    private long charged;

    /** The value of {@link CongestionWindow#silences} when it was last charged. A silence since then has cancelled the charge. */
    private long silencesSeen;

    private long granted;
    private boolean awaitsGrant;
    private int packetsSinceAckRequest;
    private long answersSeen;

    /** Whether one packet may go although the window is full. A silent route would never make room otherwise. */
    private boolean mayProbe;

    CwndShare(ReliableConnection connection, CongestionWindow cwnd) {
        this.connection = connection;
        this.window = connection.window;
        this.cwnd = cwnd;
        this.stallTimer = connection.newTimer(this::onStall);
        this.tailLossProbe = new TailLossProbe(connection, cwnd, () -> mayProbe = true);
    }

    private long inFlight() {
        return window.nextPsn - window.unacknowledgedPsn;
    }

    private boolean hasRoom() {
        return inFlight() < cwnd.limitPerConnection() && (granted > 0 || cwnd.isOpen());
    }

    /** With the window full, one packet may still go to ask for the ACK that will open it. After that the connection queues. */
    @Override
    public boolean maySend() {
        if (hasRoom() || mayProbe || (packetsSinceAckRequest > 0 && inFlight() > 0)) {
            return true;
        }
        if (!awaitsGrant && inFlight() < cwnd.limitPerConnection()) {
            awaitsGrant = true;
            answersSeen = cwnd.answers;
            cwnd.enqueue(this);
            stallTimer.start(STALL_NS);
        }
        return false;
    }

    @Override
    public boolean needsAck() {
        return packetsSinceAckRequest + 1 >= cwnd.grantSize() || !hasRoom();
    }

    @Override
    public long packetsPerRead(long done) {
        return PACKETS_PER_READ - done % PACKETS_PER_READ;
    }

    @Override
    public void onSent(long psns, boolean requestedAck) {
        granted = Math.max(0, granted - psns);
        packetsSinceAckRequest = requestedAck ? 0 : packetsSinceAckRequest + 1;
        answersSeen = cwnd.answers;
        mayProbe = false;
        tailLossProbe.onSent();
        updateCharge();
        if (inFlight() == psns) {
            // The time spent waiting for a grant must not count towards the peer's timeout.
            connection.restartAckTimer();
        }
    }

    void grant(int packets) {
        stallTimer.stop();
        awaitsGrant = false;
        granted += packets;
        charged = currentCharge() + packets;
        connection.wake();
    }

    /** Gives back what it has been granted and cannot use. */
    @Override
    public void onIdle() {
        granted = 0;
        updateCharge();
    }

    @Override
    public void onAnswer(long acknowledgedPsns) {
        answersSeen = ++cwnd.answers;
        cwnd.onAcknowledged(acknowledgedPsns);
        tailLossProbe.onAnswer(acknowledgedPsns);
        updateCharge();
    }

    @Override
    public void onGap() {
        cwnd.onLoss(false);
    }

    @Override
    public void onRewind() {
        updateCharge();
    }

    @Override
    public boolean onTimeout() {
        if (inFlight() == 0 && (awaitsGrant || granted > 0)) {
            return false;
        }
        mayProbe = isSilent();
        cwnd.onLoss(mayProbe);
        return true;
    }

    private void onStall() {
        stallTimer.start(STALL_NS);
        if (inFlight() == 0 && isSilent()) {
            mayProbe = true;
            cwnd.onLoss(true);
            connection.wake();
        }
    }

    /** Returns whether no answer has come along the route since this connection last sent, or last asked this. */
    private boolean isSilent() {
        boolean silent = answersSeen == cwnd.answers;
        answersSeen = cwnd.answers;
        return silent;
    }

    private long currentCharge() {
        if (silencesSeen != cwnd.silences) {
            silencesSeen = cwnd.silences;
            charged = 0;
        }
        return charged;
    }

    private void updateCharge() {
        long change = inFlight() + granted - currentCharge();
        charged += change;
        cwnd.adjust(change);
    }

    @Override
    public void reset() {
        tailLossProbe.stop();
        if (awaitsGrant) {
            awaitsGrant = false;
            cwnd.dequeue(this);
            stallTimer.stop();
        }
        long before = currentCharge();
        granted = charged = 0;
        cwnd.adjust(-before);
    }
}

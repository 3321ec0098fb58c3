package io.hotverbs.transport;

/** One connection's part in the {@link CongestionWindow} limit of its route. */
final class CwndShare {

    /** Nothing slows a responder down, so a READ asks for this many packets at a time. */
    static final int PACKETS_PER_READ = 16;

    /** How long a line may stand still before those in it try their luck, whatever their own timeouts are. */
    private static final long PATIENCE_NS = Settings.timeoutNs(14);

    private final ReliableConnection connection;
    private final Timers.Timer patience;
    private final TailLossProbe tailLossProbe;
    private final SendWindow window;
    private final CongestionWindow route;

    /** What the route counts for this connection: its packets on their way, and those granted. */
    private long charged;

    /** The route's {@link CongestionWindow#silences} when it was charged. */
    private long silencesSeen;

    private long granted;
    private boolean isWaiting;
    private int packetsSinceAsking;
    private long answersSeen;

    /** A route that has gone silent frees no room, so after a timeout one packet may go without. */
    private boolean mayProbe;

    CwndShare(ReliableConnection connection, CongestionWindow route) {
        this.connection = connection;
        this.window = connection.window;
        this.route = route;
        this.patience = connection.newTimer(this::lookAtTheLine);
        this.tailLossProbe = new TailLossProbe(connection, route, () -> mayProbe = true);
    }

    long inFlight() {
        return window.nextPsn - window.unacknowledgedPsn;
    }

    private boolean hasRoom() {
        return inFlight() < route.limitOfOne() && (granted > 0 || route.hasRoomForNewcomer());
    }

    /** Without room, a packet may still go to ask for the ACK that will make some. Otherwise the connection gets in line. */
    boolean maySend() {
        if (hasRoom() || mayProbe || (packetsSinceAsking > 0 && inFlight() > 0)) {
            return true;
        }
        if (!isWaiting && inFlight() < route.limitOfOne()) {
            isWaiting = true;
            answersSeen = route.answers;
            route.enqueue(this);
            patience.start(PATIENCE_NS);
        }
        return false;
    }

    boolean needsAck() {
        return packetsSinceAsking + 1 >= route.turn() || !hasRoom();
    }

    void onSent(long psns, boolean asked) {
        granted = Math.max(0, granted - psns);
        packetsSinceAsking = asked ? 0 : packetsSinceAsking + 1;
        answersSeen = route.answers;
        mayProbe = false;
        tailLossProbe.onSent();
        settle();
    }

    void grant(int packets) {
        patience.stop();
        isWaiting = false;
        granted += packets;
        charged = stillCharged() + packets;
        connection.wake();
    }

    /** Gives back what it has been granted and cannot use. */
    void onIdle() {
        granted = 0;
        settle();
    }

    void onAnswer(long acknowledgedPsns) {
        answersSeen = ++route.answers;
        route.onAcknowledged(acknowledgedPsns);
        tailLossProbe.onAnswer(acknowledgedPsns);
        settle();
    }

    void onGap() {
        route.onLoss(false);
    }

    /** Returns whether the peer is to blame. It is not if this connection has only been in line. */
    boolean onTimeout() {
        if (inFlight() == 0 && (isWaiting || granted > 0)) {
            return false;
        }
        mayProbe = isSilent();
        route.onLoss(mayProbe);
        return true;
    }

    private void lookAtTheLine() {
        patience.start(PATIENCE_NS);
        if (inFlight() == 0 && isSilent()) {
            mayProbe = true;
            route.onLoss(true);
            connection.wake();
        }
    }

    /** Returns whether nothing has come along the route since this connection last sent or looked. */
    private boolean isSilent() {
        boolean silent = answersSeen == route.answers;
        answersSeen = route.answers;
        return silent;
    }

    private long stillCharged() {
        if (silencesSeen != route.silences) {
            silencesSeen = route.silences;
            charged = 0;
        }
        return charged;
    }

    void settle() {
        long change = inFlight() + granted - stillCharged();
        charged += change;
        route.adjust(change);
    }

    void leave() {
        tailLossProbe.stop();
        if (isWaiting) {
            isWaiting = false;
            route.dequeue(this);
            patience.stop();
        }
        long before = stillCharged();
        granted = charged = 0;
        route.adjust(-before);
    }
}

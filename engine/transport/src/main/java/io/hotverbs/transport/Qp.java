package io.hotverbs.transport;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.internal.OutOfLine;
import io.hotverbs.verbs.spi.DriverObject;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.Service;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What queue pairs of every service have in common: their states, their turn to send, and their way to the link. */
public abstract sealed class Qp permits ReliableConnection, UnreliableQp {

    // An enum's index is a load, which these constants save each packet.
    private static final int PACKETS_SENT = Counter.PACKETS_SENT.index();
    private static final int BYTES_SENT = Counter.BYTES_SENT.index();
    private static final int PACKETS_RECEIVED = Counter.PACKETS_RECEIVED.index();
    private static final int BYTES_RECEIVED = Counter.BYTES_RECEIVED.index();

    private static final byte FORMAT = 1;
    private static final int CHECKPOINT_BYTES = 192;
    private static final QueuePairState[] STATES = QueuePairState.values();

    final Transport transport;
    final int number;
    final Service service;
    final WorkQueues queues;
    final Dma dma;
    Settings settings = Settings.UNSET;

    /** Whether its {@link TurnQueue} holds this QP. */
    boolean waitingForTurn;

    /** Whether an exception has passed through its code, and may have left it half changed. */
    private boolean isTorn;

    private final boolean sharesReceives;
    private final long[] counters;
    private QueuePairState state = QueuePairState.RESET;
    private @Nullable Route route;
    private @Nullable Gid peer;

    /** Where it waits for its turn to send: its route's queue, or one of its own while it has no route. */
    private TurnQueue turns = new TurnQueue();

    private boolean heardFromPeer;
    private boolean draining;

    Qp(Transport transport, Service service, QpParts parts) {
        this.transport = transport;
        this.service = service;
        this.number = parts.setup().number();
        this.queues = parts.queues();
        this.dma = new Dma(transport.host, parts);
        this.sharesReceives = parts.setup().sharedReceives() != 0;
        this.counters = parts.rings().counters();
    }

    abstract void startReceiving(int firstPsn);

    abstract void startSending(int firstPsn);

    /** Forgets all requests and messages, without completing any. */
    abstract void reset();

    abstract void receive(Gid source, Packet packet, MemorySegment buffer, long payload);

    abstract Step sendOne();

    /** Sends up to {@code limit} packets on the fast path, and returns how many. What is left goes through {@link #sendOne}. */
    int sendFast(int limit) {
        return 0;
    }

    /** Returns whether a packet of some request has yet to go. */
    boolean mayHaveRequests() {
        return true;
    }

    /** Returns whether every request that has begun has completed. */
    abstract boolean isDrained();

    /** Completes every request: the one that was under way with {@code status}, and the others as flushed. */
    abstract void flushSends(CompletionStatus status);

    /** Completes as flushed the receive that a message under way had taken. */
    abstract void abortMessage();

    /** Sends the ACKs and responses that the peer is still owed, before the application takes this QP out of service. */
    void sendOwedAcks() {}

    void onPeerLost() {}

    void onLinkFault() {}

    /** The QP has a new route, or none. {@code cwnd} is null unless that route is on a lossy link. */
    void onRoute(@Nullable CongestionWindow cwnd) {}

    void onState(QueuePairState entered) {}

    abstract void checkpointProtocol(ByteBuffer out, long nowNs);

    abstract void restoreProtocol(ByteBuffer in);

    public final QueuePairState state() {
        return state;
    }

    /** Implements {@link DriverObject#isIntact}. */
    public final boolean isIntact() {
        return !isTorn;
    }

    /** Notes that an exception is passing through this QP's code. Whoever calls into a QP on behalf of another must do this. */
    public final void tear() {
        isTorn = true;
        transport.hasTornQp = true;
    }

    /** Returns whether some QP of its transport is not intact. */
    public final boolean isAnyTorn() {
        return transport.hasTornQp;
    }

    public final int number() {
        return number;
    }

    public final Settings settings() {
        return settings;
    }

    public final Dma dma() {
        return dma;
    }

    /** Implements {@link DriverQueuePair#configure}. */
    public final void configure(QueuePairAttributes attributes, @Nullable Route newRoute) {
        if (!Objects.equals(route, newRoute)) {
            leaveRoute();
            if (newRoute != null) {
                route = newRoute;
                peer = newRoute.destination();
                turns = transport.scheduler.join(newRoute, this);
                onRoute(transport.scheduler.cwndOf(newRoute));
            }
        }
        settings = Settings.of(attributes, transport.dialect, transport.datagramMtu);
    }

    private void leaveRoute() {
        Route old = route;
        turns.remove(this);
        if (old != null) {
            sendOwedAcks();
            onRoute(null);
            transport.scheduler.leave(old, this);
            route = null;
            peer = null;
            turns = new TurnQueue();
        }
    }

    /** Implements {@link DriverQueuePair#moveTo}. */
    public final void moveTo(QueuePairState target) {
        guarded(() -> enter(target));
    }

    /** Runs something of this QP that is not on the data path, and notes if it throws. */
    final void guarded(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error failure) {
            tear();
            throw failure;
        }
    }

    private void enter(QueuePairState target) {
        QueuePairState from = state;
        if (target == QueuePairState.ERROR && route != null) {
            sendOwedAcks();
        }
        if (target != from) {
            switch (target) {
                case RESET -> {
                    heardFromPeer = false;
                    reset();
                }
                case RTR -> startReceiving(settings.firstReceivePsn());
                case RTS -> {
                    if (from == QueuePairState.RTR) {
                        startSending(settings.firstSendPsn());
                    }
                }
                case ERROR -> fail(CompletionStatus.WR_FLUSH_ERR);
                case INIT, SQD, SQE -> {}
            }
            state = target;
            draining = target == QueuePairState.SQD;
            onState(target);
        }
        checkDrained();
        if (isSending()) {
            wake();
        }
    }

    /**
     * Sees a request that is about to be put into the send queue at {@code index}, with the flags that it gets there. A small one
     * may be sent at once, which saves decoding it from the queue. {@link #onSendsPosted} must still follow.
     */
    public void onSendPosted(int index, WorkRequest request, int flags) {}

    /** Sees requests that fit in the send queue from {@code index} on, before {@link #onSendPosted} sees each. Some may be sent at once. */
    public void onBatchPosted(int index, WorkRequest[] requests, int from, int to) {}

    /** Returns whether other QPs are waiting for their turn on this one's route. */
    final boolean isRouteBusy() {
        return turns.busy;
    }

    /** Takes up newly posted send requests. */
    public final void onSendsPosted() {
        try {
            if (isSending()) {
                transport.scheduler.sendNow(turns, this);
            } else {
                flushSends(CompletionStatus.WR_FLUSH_ERR);
            }
        } catch (RuntimeException | Error failure) {
            tear();
            throw failure;
        }
    }

    /** Takes up newly posted receives. */
    public final void onReceivesPosted() {
        if (state == QueuePairState.ERROR) {
            queues.flushReceives();
        }
    }

    public final void close() {
        guarded(() -> {
            leaveRoute();
            reset();
            state = QueuePairState.RESET;
            onState(state);
            transport.forget(this);
        });
    }

    final void onPacket(Gid source, Packet packet, MemorySegment buffer, long payload) {
        try {
            if (packet.service != service) {
                count(Counter.PACKETS_DROPPED);
            } else if (admit(source, packet.payloadLength)) {
                receive(source, packet, buffer, payload);
            }
        } catch (RuntimeException | Error failure) {
            tear();
            throw failure;
        }
    }

    /** Counts a packet, and returns whether this QP takes one from that source now. */
    public final boolean admit(Gid source, int payloadLength) {
        boolean connected = service != Service.UD;
        if (!isReceiving() || (connected && !source.equals(peer))) {
            count(Counter.PACKETS_DROPPED);
            return false;
        }
        countReceived(1, payloadLength);
        if (state == QueuePairState.RTR && connected && !heardFromPeer) {
            heardFromPeer = true;
            raise(AsyncEvent.Type.COMM_EST);
        }
        return true;
    }

    final void countReceived(int packets, int bytes) {
        counters[PACKETS_RECEIVED] += packets;
        counters[BYTES_RECEIVED] += bytes;
    }

    /** Returns whether the QP is in RTS, and connected to {@code source}. */
    @SuppressWarnings("ReferenceEquality") // the same object saves comparing the two halves
    final boolean isReadyFor(Gid source) {
        return state == QueuePairState.RTS && (source == peer || source.equals(peer));
    }

    final boolean hears(Gid source) {
        return isReceiving() && source.equals(peer);
    }

    private boolean isReceiving() {
        return state != QueuePairState.RESET && state != QueuePairState.INIT && state != QueuePairState.ERROR;
    }

    public final boolean isSending() {
        return state == QueuePairState.RTS || state == QueuePairState.SQD;
    }

    final boolean mayBeginRequest() {
        return state == QueuePairState.RTS;
    }

    final void checkDrained() {
        if (draining && state == QueuePairState.SQD && isDrained()) {
            draining = false;
            raise(AsyncEvent.Type.SQ_DRAINED);
        }
    }

    /** Enters the error state. The request that was under way gets {@code status}, and all else is flushed. */
    final void fail(CompletionStatus status) {
        boolean isNews = state != QueuePairState.ERROR;
        state = QueuePairState.ERROR;
        flushSends(status);
        abortMessage();
        queues.flushReceives();
        onState(state);
        if (isNews && sharesReceives) {
            raise(AsyncEvent.Type.QP_LAST_WQE_REACHED);
        }
    }

    /** As {@link #fail} does, but for the send queue alone. */
    final void failSendQueue(CompletionStatus status) {
        state = QueuePairState.SQE;
        flushSends(status);
    }

    public final Timers.Timer newTimer(Runnable onExpiry) {
        return transport.timers.new Timer(this, onExpiry);
    }

    /** Asks for a turn to send. */
    public final void wake() {
        transport.scheduler.schedule(turns, this);
    }

    final void raise(AsyncEvent.Type event) {
        transport.host.raise(event, number);
    }

    public final void count(Counter counter) {
        counters[counter.index()]++;
    }

    final void count(Counter counter, long amount) {
        counters[counter.index()] += amount;
    }

    /** Returns the way to the peer, on which an extension can send packets of its own format. */
    public final Route route() {
        return requireNonNull(route);
    }

    /** Returns the shared outbound packet, addressed to the peer, with no flags and no payload. */
    final Packet newPacket(PacketType type, long psn) {
        Packet packet = transport.scratch.outbound;
        packet.setKind(service, type);
        packet.destination = settings.peerNumber();
        packet.psn = transport.psns.toWire(psn);
        packet.solicited = false;
        packet.ackRequested = false;
        packet.payloadLength = 0;
        return packet;
    }

    /** Sends a packet that has no payload. */
    final Step sendHeaders(Packet packet) {
        return OutOfLine.call(Qp::trySendHeaders, this, packet) == 0 ? Step.BLOCKED : Step.SENT;
    }

    /** Returns how many packets it has sent. */
    private int trySendHeaders(Packet packet) {
        return begin(route(), packet) != Route.FULL && commit(route(), 0) == Step.SENT ? 1 : 0;
    }

    /** Writes all of a packet but its payload. Returns the offset of that, or {@link Route#FULL}. */
    final long begin(Route via, Packet packet) {
        return transport.framing.begin(via, this, packet);
    }

    /** Sends the packet that has been built on a route. */
    public final Step commit(Route via, int payloadLength) {
        via.commit();
        counters[PACKETS_SENT]++;
        counters[BYTES_SENT] += payloadLength;
        return Step.SENT;
    }

    public final long bytesSent() {
        return counters[BYTES_SENT];
    }

    /** Implements {@link DriverObject#checkpointBytes}. */
    public int checkpointBytes() {
        return CHECKPOINT_BYTES;
    }

    /** Implements {@link DriverObject#checkpoint}. */
    public final void checkpoint(ByteBuffer out, long nowNs) {
        out.put(FORMAT)
                .put((byte) state.code())
                .put((byte) (heardFromPeer ? 1 : 0))
                .put((byte) (draining ? 1 : 0));
        checkpointProtocol(out, nowNs);
    }

    /** Implements {@link DriverObject#restore}. */
    public final void restore(ByteBuffer in) {
        byte format = in.get();
        if (format != FORMAT) {
            throw new IllegalArgumentException("the transport reads checkpoint format " + FORMAT + ", not " + format);
        }
        state = stateOf(in.get());
        heardFromPeer = in.get() != 0;
        draining = in.get() != 0;
        restoreProtocol(in);
        wake();
    }

    private static QueuePairState stateOf(int code) {
        for (QueuePairState candidate : STATES) {
            if (candidate.code() == code) {
                return candidate;
            }
        }
        throw new IllegalArgumentException("the checkpoint holds the unknown queue pair state " + code);
    }

    /** Returns how many packets it has sent, and how many the adapter has shown it. */
    public final long packetsSeen() {
        return counters[PACKETS_SENT] + counters[PACKETS_RECEIVED] - counters[Counter.HEADERS_HIDDEN.index()];
    }
}

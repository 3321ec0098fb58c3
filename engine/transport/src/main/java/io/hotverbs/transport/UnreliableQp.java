package io.hotverbs.transport;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.Service;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The send side of UC and UD: each packet goes once, and a request is complete when its last has left. */
abstract sealed class UnreliableQp extends Qp permits UnreliableConnection, UnreliableDatagram {
    /** How long a full link may hold the send queue up before its packets are dropped instead. */
    private static final long PATIENCE_NS = 100_000_000;

    final WorkRequest request;

    // These are in no checkpoint. After a swap the wait for a full link simply starts again.
    private final Timers.Timer patience = newTimer(this::giveUpWaiting);
    private final Set<Route> stuckRoutes = new HashSet<>();
    private @Nullable Route awaitedRoute;

    private int oldest;
    private long packetsSent;
    private long nextPsn;

    UnreliableQp(Transport transport, Service service, QpParts parts) {
        super(transport, service, parts);
        request = transport.scratch.request;
    }

    /** Returns why {@link #request} cannot be sent by this service, or success. */
    abstract CompletionStatus check();

    /** Completes the packet's addressing for {@link #request}, and returns its way. */
    abstract Route address(Packet packet);

    @Override
    final void startSending(int firstPsn) {
        nextPsn = firstPsn;
    }

    @Override
    void reset() {
        patience.stop();
        stuckRoutes.clear();
        oldest = queues.sendHead();
        packetsSent = 0;
    }

    @Override
    final Step sendOne() {
        if (!isSending() || oldest == queues.sendHead() || (isDrained() && !mayBeginRequest())) {
            return Step.IDLE;
        }
        queues.readSend(oldest, request);
        if (request.opcode.changesKey()) {
            return finish(dma.changeKey(request));
        }
        long packets = settings.packets(request.length());
        CompletionStatus status = check();
        if (status != CompletionStatus.SUCCESS) {
            return finish(status);
        }
        if (packetsSent == 0 && !RequestPackets.mayStart(this, request, packets)) {
            return finish(CompletionStatus.LOC_PROT_ERR);
        }
        Packet packet = RequestPackets.describe(this, request, nextPsn, packetsSent, packetsSent + 1 == packets);
        Step step = sendOrDrop(address(packet), packet);
        if (step != Step.SENT) {
            return step == Step.IDLE ? finish(CompletionStatus.LOC_PROT_ERR) : step;
        }
        nextPsn++;
        return ++packetsSent == packets ? finish(CompletionStatus.SUCCESS) : step;
    }

    private Step sendOrDrop(Route via, Packet packet) {
        Step step = RequestPackets.send(this, via, packet, request, packetsSent);
        if (step != Step.BLOCKED) {
            patience.stop();
            if (!stuckRoutes.isEmpty()) {
                stuckRoutes.remove(via);
            }
            return step;
        }
        if (stuckRoutes.contains(via)) {
            count(Counter.PACKETS_DROPPED);
            return Step.SENT;
        }
        if (!patience.isRunning()) {
            awaitedRoute = via;
            patience.start(PATIENCE_NS);
        }
        return step;
    }

    /** A UC QP has only one peer, so it goes on waiting while that peer is paused. A UD QP must serve its other peers. */
    private void giveUpWaiting() {
        Route full = requireNonNull(awaitedRoute);
        if (service == Service.UD || !full.isPaused()) {
            stuckRoutes.add(full);
        }
    }

    private Step finish(CompletionStatus status) {
        if (status == CompletionStatus.SUCCESS) {
            packetsSent = 0;
            queues.completeSend(oldest++, request, status);
            checkDrained();
        } else {
            failSendQueue(status);
        }
        return Step.SENT;
    }

    @Override
    final boolean isDrained() {
        return packetsSent == 0;
    }

    @Override
    final void flushSends(CompletionStatus status) {
        packetsSent = 0;
        for (; oldest != queues.sendHead(); status = CompletionStatus.WR_FLUSH_ERR) {
            queues.readSend(oldest, request);
            queues.completeSend(oldest++, request, status);
        }
    }

    @Override
    void checkpointProtocol(ByteBuffer out, long nowNs) {
        out.putInt(oldest).putLong(packetsSent).putLong(nextPsn);
    }

    @Override
    void restoreProtocol(ByteBuffer in) {
        oldest = in.getInt();
        if (!SendWindow.isNear(oldest, queues.sendHead())) {
            throw new IllegalArgumentException("the checkpoint's send cursor is outside its queue");
        }
        packetsSent = in.getLong();
        nextPsn = in.getLong();
    }
}

package io.hotverbs.transport;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Header;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.Syndrome;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** The requester's half that takes ACKs, NAKs, responses and timeouts: it completes requests, or goes back to resend them. */
final class Completer {
    /** Why the requester is not simply sending ahead. */
    private enum State {
        NONE,
        /** It has gone back because of a gap. Further NAKs for the same gap are ignored. */
        RESENDING,
        /** It waits for as long as an RNR NAK ("receiver not ready") has asked. */
        RNR_WAIT,
        /** The peer was paused at the last timeout, so it may not have had a whole timeout to answer in. */
        PEER_PAUSED,
        /** It has gone back after a timeout, and sends one packet to learn where the peer is. */
        PROBING,
        /** That packet has gone, and the rest wait for its answer. */
        PROBED
    }

    private static final State[] STATES = State.values();

    private final ReliableConnection connection;
    private final SendWindow window;
    private final WorkQueues queues;
    private final WorkRequest request;
    private final RecoveryPolicy recovery;
    private final Timers.Timer timer;
    private State state = State.NONE;
    private int retriesSpent;
    private int rnrRetriesSpent;

    /** Whether it has gone back, and has had no turn to send since. */
    private boolean hasYetToResend;

    /** Whether the link has been full since the last timeout, and whether it has taken a response. Neither outlasts a swap. */
    private boolean wasLinkFull;

    private boolean wasResponseSent;

    Completer(ReliableConnection connection) {
        this.connection = connection;
        this.window = connection.window;
        this.queues = connection.queues;
        this.request = connection.transport.scratch.request;
        this.recovery = connection.transport.recovery;
        this.timer = connection.newTimer(this::onTimeout);
    }

    void start(long firstPsn) {
        window.start(queues.sendHead(), firstPsn);
        connection.credits.start();
        connection.ackRequests.reset();
        connection.selectiveResend.cancel();
        hasYetToResend = false;
        state = State.NONE;
        retriesSpent = 0;
        rnrRetriesSpent = 0;
        timer.stop();
        connection.congestion.reset();
    }

    void reset() {
        start(0);
    }

    private boolean isInRnrWait() {
        return state == State.RNR_WAIT;
    }

    /** Returns whether no request may be sent until the timer runs out or an answer comes. */
    boolean isWaiting() {
        return state == State.RNR_WAIT || state == State.PROBED;
    }

    boolean isRecovering() {
        return state != State.NONE || connection.selectiveResend.isDue();
    }

    boolean isResending() {
        return state == State.RESENDING;
    }

    boolean isProbing() {
        return state == State.PROBING;
    }

    /** Notes that a request's packet has been sent, or has found the link full. */
    void expectAnswer(Step step) {
        hasYetToResend &= step != Step.SENT;
        wasLinkFull |= step == Step.BLOCKED;
        if (isProbing() && step == Step.SENT) {
            state = State.PROBED;
        }
        if (!timer.isRunning()) {
            timer.start(timeoutNs());
        }
    }

    void restartTimer() {
        timer.start(timeoutNs());
    }

    /** Notes that the responder has sent a packet, or has found the link full. */
    void onRespondersTurn(Step step) {
        wasLinkFull |= step == Step.BLOCKED;
        wasResponseSent |= step == Step.SENT;
    }

    /** A link that is full only of its own responses is no sign of a dead peer, as one is that takes nothing. */
    private boolean isWaitingForTurn() {
        boolean isWaiting = hasYetToResend && (wasResponseSent || !wasLinkFull);
        wasLinkFull = wasResponseSent = false;
        return isWaiting;
    }

    private long timeoutNs() {
        return connection.settings.timeoutNs() * connection.extension.timeoutFactor();
    }

    void onResponse(Packet packet, MemorySegment buffer, long payload) {
        long psn = connection.transport.psns.fromWire(packet.psn, window.unacknowledgedPsn);
        boolean bare = packet.type == PacketType.ACKNOWLEDGE;
        boolean isAck = bare && Syndrome.isAck(packet.syndrome);
        if (psn >= window.unsentPsn) {
            return;
        }
        // A repeat of the latest ACK may bring credits too.
        if (psn >= window.unacknowledgedPsn - 1 && packet.type.has(Header.AETH)) {
            takeCredits(packet.syndrome, packet.msn);
        }
        if (psn < window.unacknowledgedPsn) {
            if (bare && !isAck) {
                connection.extension.onLateNak(psn, packet.syndrome);
            }
            return;
        }
        if (!acknowledgeBefore(isAck ? psn + 1 : psn)) {
            resendGap();
        } else if (!bare) {
            takeData(packet, buffer, payload);
        } else if (isAck) {
            connection.ackRequests.onAck(psn);
            if (connection.selectiveResend.showsMoreIsLost()) {
                resendGap();
            }
        } else {
            onNak(packet.syndrome);
        }
    }

    void takeCredits(int syndrome, int msn) {
        if (Syndrome.isAck(syndrome) && connection.credits.take(syndrome, msn) && window.sending != queues.sendHead()) {
            connection.wake();
        }
    }

    /** Returns false if it stopped at a READ, an atomic or a tagged request. Only its own response acknowledges one, so that response was lost. */
    boolean acknowledgeBefore(long psn) {
        while (window.unacknowledgedPsn < psn) {
            if (completeQuietly(psn - window.unacknowledgedPsn)) {
                continue;
            }
            queues.readSend(window.acknowledged, request);
            if (request.opcode.fetches() || Marks.tagOf(request) != 0) {
                return false;
            }
            advanceTo(psn);
        }
        return true;
    }

    /** Completes several unsignalled requests of one packet each in one step. Returns false if the oldest request is none. */
    private boolean completeQuietly(long psns) {
        int count =
                psns > 1 && connection.isPlain ? queues.completeUnsignaled((int) psns, connection.settings.mtu()) : 0;
        if (count > 0) {
            window.onShortRequestsCompleted(count);
            onProgress();
        }
        return count > 0;
    }

    void acknowledgeTagged(long psns) {
        queues.readSend(window.acknowledged, request);
        window.readsInFlight -= request.opcode == Opcode.READ ? 1 : 0;
        advanceTo(window.unacknowledgedPsn + psns);
    }

    private void endInternalRequest(long answer) {
        advanceTo(window.unacknowledgedPsn + 1);
        connection.extension.onInternalAnswer(answer);
    }

    private void takeData(Packet packet, MemorySegment buffer, long payload) {
        queues.readSend(window.acknowledged, request);
        long offset = (window.unacknowledgedPsn - window.acknowledgedFirstPsn) * connection.settings.mtu();
        boolean isBurst = Bursts.isBurst(connection, packet)
                && offset + packet.payloadLength < request.length()
                && connection.isLossless();
        int length = isBurst ? packet.payloadLength : connection.settings.payload(request.length(), offset);
        boolean atomic = packet.type == PacketType.ATOMIC_ACKNOWLEDGE;
        boolean fits = atomic
                ? request.opcode.isAtomic()
                : request.opcode == Opcode.READ && Marks.tagOf(request) == 0 && packet.payloadLength == length;
        if (!fits) {
            connection.fail(CompletionStatus.BAD_RESP_ERR);
            return;
        }
        if (Marks.isInternal(request)) {
            endInternalRequest(packet.originalValue);
            return;
        }
        if (atomic) {
            buffer = connection.transport.scratch.bytes;
            payload = 0;
            buffer.set(JAVA_LONG, payload, packet.originalValue);
        }
        if (connection.dma.scatter(request.buffers, offset, buffer, payload, length)) {
            long psns = connection.settings.packets(length);
            connection.count(Counter.PACKETS_RECEIVED, psns - 1);
            advanceTo(window.unacknowledgedPsn + psns);
        } else {
            connection.fail(CompletionStatus.LOC_PROT_ERR);
        }
    }

    /** Acknowledges the PSNs before {@code psn} that belong to the oldest unacknowledged request, which has been read. */
    private void advanceTo(long psn) {
        long end = window.acknowledgedFirstPsn + connection.psnsOf(request);
        window.unacknowledgedPsn = Math.min(psn, end);
        if (psn >= end) {
            int index = window.acknowledged++;
            window.acknowledgedFirstPsn = end;
            window.readsInFlight -= SendWindow.countsAsRead(request) ? 1 : 0;
            if (index == window.completed && !connection.extension.holdsCompletion(index)) {
                queues.completeSend(window.completed++, request, CompletionStatus.SUCCESS);
            }
        } else if (request.opcode == Opcode.READ
                && connection.congestion.packetsPerRead(psn - 1 - window.acknowledgedFirstPsn) == 1) {
            window.readsInFlight--;
        }
        onProgress();
    }

    private void onProgress() {
        if (window.nextPsn < window.unacknowledgedPsn) {
            // An answer to what was sent before going back has overtaken the resending.
            window.rewind();
        }
        state = State.NONE;
        retriesSpent = 0;
        rnrRetriesSpent = 0;
        timer.start(window.hasUnacknowledged() ? timeoutNs() : 0);
        if (window.sending != queues.sendHead()) {
            connection.wake();
        }
    }

    void completeAcknowledged() {
        while (window.completed != window.acknowledged && !connection.extension.holdsCompletion(window.completed)) {
            completeOldest(CompletionStatus.SUCCESS);
        }
    }

    private void completeOldest(CompletionStatus status) {
        queues.readSend(window.completed, request);
        queues.completeSend(window.completed++, request, status);
    }

    private void onNak(int syndrome) {
        switch (syndrome) {
            case Syndrome.SEQUENCE_ERROR -> {
                if (recovery.sequenceNakResetsRetries()) {
                    resetRetries();
                }
                if (state == State.NONE && connection.selectiveResend.onGap()) {
                    connection.congestion.onGap();
                } else {
                    resendGap();
                }
            }
            case Syndrome.INVALID_REQUEST -> onRefusal(CompletionStatus.REM_INV_REQ_ERR);
            case Syndrome.ACCESS_ERROR -> onRefusal(CompletionStatus.REM_ACCESS_ERR);
            case Syndrome.OPERATIONAL_ERROR -> onRefusal(CompletionStatus.REM_OP_ERR);
            default -> {
                if (Syndrome.isRnrNak(syndrome) && !isInRnrWait()) {
                    onRnrNak(Syndrome.rnrWaitNs(syndrome));
                }
            }
        }
    }

    /** If the extension holds an earlier request, that one may still fail. A timeout then ends the connection and blames it. */
    private void onRefusal(CompletionStatus status) {
        if (window.completed == window.acknowledged) {
            connection.fail(status);
        }
    }

    void resetRetries() {
        retriesSpent = 0;
    }

    private void onRnrNak(long waitNs) {
        connection.count(Counter.RNR_NAKS_RECEIVED);
        int allowed = connection.settings.rnrRetries();
        queues.readSend(window.acknowledged, request);
        if (allowed != Settings.UNLIMITED && Marks.tagOf(request) == 0 && rnrRetriesSpent++ >= allowed) {
            connection.fail(CompletionStatus.RNR_RETRY_EXC_ERR);
            return;
        }
        // The peer is alive, so timeouts on the way to this answer must not add up over a long wait.
        retriesSpent = 0;
        state = State.RNR_WAIT;
        rewind();
        timer.start(waitNs);
    }

    void resendGap() {
        if (state != State.RESENDING && !isInRnrWait()) {
            connection.congestion.onGap();
            if (recovery.gapCostsRetry()) {
                retry();
            } else {
                resend();
            }
        }
    }

    void onLinkFault() {
        if (window.hasUnacknowledged() && !isInRnrWait()) {
            resend();
            probeIfWanted();
        }
    }

    private void onTimeout() {
        if (!window.hasUnacknowledged() && !connection.mayBeginRequest()) {
            // It was waiting for room on the link, and has been told to drain since.
            return;
        }
        if (isInRnrWait()) {
            resend();
        } else if (connection.route().isPaused()) {
            state = State.PEER_PAUSED;
            timer.start(timeoutNs());
        } else if (state == State.PEER_PAUSED) {
            resend();
        } else if ((isWaitingForTurn() && !recovery.timeoutCountsBeforeResend())
                || !connection.congestion.onTimeout()) {
            timer.start(timeoutNs());
        } else {
            connection.count(Counter.TIMEOUTS);
            retry();
            probeIfWanted();
        }
    }

    /** Resends one packet without spending a retry. Returns false if nothing is in flight, or in an RNR wait. */
    boolean sendProbe() {
        boolean probes = window.nextPsn > window.unacknowledgedPsn && !isInRnrWait();
        if (probes && !(state == State.NONE && connection.selectiveResend.probe())) {
            state = State.PROBING;
            rewind();
            connection.wake();
        }
        return probes;
    }

    private void probeIfWanted() {
        if (recovery.probesAfterTimeout() && state == State.RESENDING) {
            state = State.PROBING;
        }
    }

    private void retry() {
        if (retriesSpent++ < connection.settings.retries()) {
            resend();
            return;
        }
        if (window.hasUnacknowledged()) {
            queues.readSend(window.acknowledged, request);
            if (Marks.isInternal(request)) {
                endInternalRequest(0);
                return;
            }
        }
        connection.fail(CompletionStatus.RETRY_EXC_ERR);
    }

    void resend() {
        state = State.RESENDING;
        hasYetToResend = true;
        rewind();
        timer.start(timeoutNs());
        connection.wake();
    }

    private void rewind() {
        window.rewind();
        connection.selectiveResend.cancel();
        connection.congestion.onRewind();
    }

    /** Completes every request: the caller's oldest with {@code status}, and the others as flushed. */
    void flush(CompletionStatus status) {
        for (int head = queues.sendHead(); window.completed != head; ) {
            completeOldest(status);
            status = Marks.isInternal(request) ? status : CompletionStatus.WR_FLUSH_ERR;
        }
        reset();
    }

    @SuppressWarnings("EnumOrdinal") // the order of State is part of the checkpoint format
    void checkpoint(ByteBuffer out, long nowNs) {
        out.put((byte) state.ordinal()).put((byte) retriesSpent).put((byte) rnrRetriesSpent);
        out.put((byte) (hasYetToResend ? 1 : 0)).putLong(timer.remainingNs(nowNs));
    }

    void restore(ByteBuffer in) {
        state = STATES[in.get()];
        retriesSpent = in.get();
        rnrRetriesSpent = in.get();
        hasYetToResend = in.get() != 0;
        timer.start(in.getLong());
    }
}

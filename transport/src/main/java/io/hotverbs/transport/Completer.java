package io.hotverbs.transport;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.Syndrome;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Acts on what the responder says, or fails to say: completes requests, and goes back to resend. */
final class Completer {
    /** Why the requester is not simply sending ahead. */
    private enum Recovery {
        NONE,
        /** It has gone back for a gap. More signs of that gap are on their way, and mean nothing new. */
        RESENDING,
        /** The timer is running out a "receiver not ready" wait. */
        WAITING_FOR_RECEIVER,
        /** The peer was paused at the last timeout, so it may not have had a whole timeout to answer in. */
        PEER_PAUSED
    }

    private static final Recovery[] RECOVERIES = Recovery.values();

    private final ReliableConnection connection;
    private final SendWindow window;
    private final WorkQueues queues;
    private final WorkRequest request;
    private final Timers.Timer timer;
    private Recovery recovery = Recovery.NONE;
    private int retriesSpent;
    private int notReadyRetriesSpent;

    Completer(ReliableConnection connection) {
        this.connection = connection;
        this.window = connection.window;
        this.queues = connection.queues;
        this.request = connection.transport.scratch.request;
        this.timer = connection.transport.timers.new Timer(this::onTimeout);
    }

    void start(long firstPsn) {
        window.start(queues.sendHead(), firstPsn);
        recovery = Recovery.NONE;
        retriesSpent = 0;
        notReadyRetriesSpent = 0;
        timer.stop();
    }

    void reset() {
        start(0);
    }

    boolean isWaitingForReceiver() {
        return recovery == Recovery.WAITING_FOR_RECEIVER;
    }

    boolean isResending() {
        return recovery == Recovery.RESENDING;
    }

    void expectAnswer() {
        if (!timer.isRunning()) {
            timer.start(connection.settings.timeoutNs());
        }
    }

    void onResponse(Packet packet, MemorySegment buffer, long payload) {
        long psn = connection.transport.psns.fromWire(packet.psn, window.unacknowledgedPsn);
        if (psn < window.unacknowledgedPsn || psn >= window.unsentPsn) {
            return;
        }
        boolean bare = packet.type == PacketType.ACKNOWLEDGE;
        boolean isAck = bare && Syndrome.isAck(packet.syndrome);
        if (!acknowledgeBefore(isAck ? psn + 1 : psn)) {
            resendGap();
        } else if (!bare) {
            takeData(packet, buffer, payload);
        } else if (!isAck) {
            onNak(packet.syndrome);
        }
    }

    /** Returns false if it stopped at a READ or atomic: only its own response acknowledges one, so that was lost. */
    private boolean acknowledgeBefore(long psn) {
        while (window.unacknowledgedPsn < psn) {
            queues.readSend(window.acknowledged, request);
            if (request.opcode.fetches()) {
                return false;
            }
            advanceTo(psn);
        }
        return true;
    }

    private void takeData(Packet packet, MemorySegment buffer, long payload) {
        queues.readSend(window.acknowledged, request);
        long offset = (window.unacknowledgedPsn - window.acknowledgedFirstPsn) * connection.settings.mtu();
        int length = connection.settings.payload(request.length(), offset);
        boolean atomic = packet.type == PacketType.ATOMIC_ACKNOWLEDGE;
        boolean fits =
                atomic ? request.opcode.isAtomic() : request.opcode == Opcode.READ && packet.payloadLength == length;
        if (!fits) {
            connection.fail(CompletionStatus.BAD_RESP_ERR);
            return;
        }
        if (atomic) {
            buffer = connection.transport.scratch.bytes;
            payload = 0;
            buffer.set(JAVA_LONG, payload, packet.originalValue);
        }
        if (connection.dma.scatter(request.buffers, offset, buffer, payload, length)) {
            advanceTo(window.unacknowledgedPsn + 1);
        } else {
            connection.fail(CompletionStatus.LOC_PROT_ERR);
        }
    }

    /** Acknowledges the PSNs before {@code psn} that belong to the oldest unacknowledged request, which has been read. */
    private void advanceTo(long psn) {
        long end = window.acknowledgedFirstPsn + connection.settings.packets(request.length());
        window.unacknowledgedPsn = Math.min(psn, end);
        if (psn >= end) {
            int index = window.acknowledged++;
            window.acknowledgedFirstPsn = end;
            window.readsInFlight -= request.opcode.fetches() ? 1 : 0;
            if (index == window.completed && !connection.extension.holdsCompletion(index)) {
                queues.completeSend(window.completed++, request, CompletionStatus.SUCCESS);
            }
        }
        if (window.nextPsn < window.unacknowledgedPsn) {
            // An answer to what was sent before going back has overtaken the resending.
            window.rewind();
        }
        recovery = Recovery.NONE;
        retriesSpent = 0;
        notReadyRetriesSpent = 0;
        timer.start(window.hasUnacknowledged() ? connection.settings.timeoutNs() : 0);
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
            case Syndrome.SEQUENCE_ERROR -> resendGap();
            case Syndrome.INVALID_REQUEST -> connection.fail(CompletionStatus.REM_INV_REQ_ERR);
            case Syndrome.ACCESS_ERROR -> connection.fail(CompletionStatus.REM_ACCESS_ERR);
            case Syndrome.OPERATIONAL_ERROR -> connection.fail(CompletionStatus.REM_OP_ERR);
            default -> {
                if (Syndrome.isNotReady(syndrome) && !isWaitingForReceiver()) {
                    waitForReceiver(Syndrome.notReadyWaitNs(syndrome));
                }
            }
        }
    }

    private void waitForReceiver(long waitNs) {
        connection.count(Counter.RNR_NAKS_RECEIVED);
        int allowed = connection.settings.notReadyRetries();
        if (allowed != Settings.UNLIMITED && notReadyRetriesSpent++ >= allowed) {
            connection.fail(CompletionStatus.RNR_RETRY_EXC_ERR);
            return;
        }
        // The peer is alive, so timeouts on the way to this answer must not add up over a long wait.
        retriesSpent = 0;
        recovery = Recovery.WAITING_FOR_RECEIVER;
        window.rewind();
        timer.start(waitNs);
    }

    private void resendGap() {
        if (recovery != Recovery.RESENDING && !isWaitingForReceiver()) {
            retry();
        }
    }

    private void onTimeout() {
        if (!window.hasUnacknowledged() && !connection.mayBeginRequest()) {
            // It was waiting for room on the link, and has been told to drain since.
            return;
        }
        if (isWaitingForReceiver()) {
            resend();
        } else if (connection.route().isPaused()) {
            recovery = Recovery.PEER_PAUSED;
            timer.start(connection.settings.timeoutNs());
        } else if (recovery == Recovery.PEER_PAUSED) {
            resend();
        } else {
            connection.count(Counter.TIMEOUTS);
            retry();
        }
    }

    private void retry() {
        if (retriesSpent++ >= connection.settings.retries()) {
            connection.fail(CompletionStatus.RETRY_EXC_ERR);
        } else {
            resend();
        }
    }

    private void resend() {
        recovery = Recovery.RESENDING;
        window.rewind();
        timer.start(connection.settings.timeoutNs());
        connection.wake();
    }

    /** Completes every request: the oldest unacknowledged one with {@code status}, and the others as flushed. */
    void flush(CompletionStatus status) {
        for (int head = queues.sendHead(); window.completed != head; ) {
            completeOldest(window.completed == window.acknowledged ? status : CompletionStatus.WR_FLUSH_ERR);
        }
        reset();
    }

    @SuppressWarnings("EnumOrdinal") // the order of Recovery is part of the checkpoint format
    void checkpoint(ByteBuffer out, long nowNs) {
        out.put((byte) recovery.ordinal()).put((byte) retriesSpent).put((byte) notReadyRetriesSpent);
        out.putLong(timer.remainingNs(nowNs));
    }

    void restore(ByteBuffer in) {
        recovery = RECOVERIES[in.get()];
        retriesSpent = in.get();
        notReadyRetriesSpent = in.get();
        timer.start(in.getLong());
    }
}

package io.hotverbs.transport;

import static io.hotverbs.verbs.Access.REMOTE_WRITE;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.wire.Header;
import io.hotverbs.wire.Operation;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.Syndrome;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** The SEND or WRITE that is arriving, from its first packet to its last. */
final class InboundMessage {
    private static final byte NONE = 0;
    private static final byte SENDING = 1;
    private static final byte WRITING = 2;

    private final Qp qp;
    private final WorkQueues queues;
    private final Dma dma;
    private final BufferList buffers;

    private byte underWay = NONE;
    private long received;
    private int receiveToken = WorkQueues.NO_RECEIVE;
    private long writeAddress;
    private int writeKey;
    private long writeLength;

    InboundMessage(Qp qp) {
        this.qp = qp;
        this.queues = qp.queues;
        this.dma = qp.dma;
        this.buffers = qp.transport.scratch.receiveBuffers;
    }

    /** Returns whether a request packet can come next, by its type and its size. */
    boolean isContinuedBy(Packet packet) {
        int mtu = qp.settings.mtu();
        return underWay == (packet.type.isFirst() ? NONE : kindOf(packet))
                && (packet.type.isLast()
                        ? packet.payloadLength <= mtu
                        : packet.payloadLength == mtu || Bursts.isBurst(qp, packet));
    }

    boolean isBetweenMessages() {
        return underWay == NONE;
    }

    boolean holdsNothing() {
        return underWay == NONE && receiveToken == WorkQueues.NO_RECEIVE;
    }

    /** Keeps a receive that the {@link ShortPath} has taken and could not fill. */
    void hold(int token) {
        receiveToken = token;
    }

    private static byte kindOf(Packet packet) {
        return packet.type.operation() == Operation.SEND ? SENDING : WRITING;
    }

    /** Places a packet's payload, and returns {@link Syndrome#ACK} or the reason why not. */
    int take(Packet packet, MemorySegment buffer, long payload) {
        byte kind = kindOf(packet);
        int verdict = kind == SENDING ? takeSend(packet, buffer, payload) : takeWrite(packet, buffer, payload);
        if (verdict == Syndrome.ACK) {
            underWay = kind;
            received += packet.payloadLength;
            if (packet.type.isLast()) {
                finish(packet);
            }
        }
        return verdict;
    }

    private int takeSend(Packet packet, MemorySegment buffer, long payload) {
        if (!holdReceive()) {
            return Syndrome.rnrNak(qp.settings.minRnrTimer());
        }
        CompletionStatus status = deliver(buffer, payload, packet.payloadLength);
        if (status != CompletionStatus.SUCCESS) {
            abort(status);
            return status == CompletionStatus.LOC_LEN_ERR ? Syndrome.INVALID_REQUEST : Syndrome.OPERATIONAL_ERROR;
        }
        if (packet.type.has(Header.IETH) && !dma.invalidateForPeer(packet.immediate)) {
            return Syndrome.ACCESS_ERROR;
        }
        return Syndrome.ACK;
    }

    /** Copies the next bytes of a SEND into the receive that it holds. */
    private CompletionStatus deliver(MemorySegment buffer, long payload, int length) {
        queues.readReceive(receiveToken, buffers);
        if (received + length > buffers.totalLength()) {
            return CompletionStatus.LOC_LEN_ERR;
        }
        return dma.deliver(buffers, received, buffer, payload, length)
                ? CompletionStatus.SUCCESS
                : CompletionStatus.LOC_PROT_ERR;
    }

    private int takeWrite(Packet packet, MemorySegment buffer, long payload) {
        if (packet.type.isFirst()) {
            if (!qp.settings.allows(REMOTE_WRITE)) {
                return Syndrome.INVALID_REQUEST;
            }
            writeAddress = packet.address;
            writeKey = packet.remoteKey;
            writeLength = packet.messageLength;
            if (!dma.allows(writeKey, writeAddress, writeLength, REMOTE_WRITE)) {
                return Syndrome.ACCESS_ERROR;
            }
        }
        long left = writeLength - received - packet.payloadLength;
        if (packet.type.isLast() ? left != 0 : left <= 0) {
            return Syndrome.INVALID_REQUEST;
        }
        if (packet.type.has(Header.IMMEDIATE) && !holdReceive()) {
            return Syndrome.rnrNak(qp.settings.minRnrTimer());
        }
        return dma.writeForPeer(writeKey, writeAddress + received, buffer, payload, packet.payloadLength)
                ? Syndrome.ACK
                : Syndrome.ACCESS_ERROR;
    }

    /** Takes a receive unless it has one, and returns false if none is posted. */
    private boolean holdReceive() {
        if (receiveToken == WorkQueues.NO_RECEIVE) {
            receiveToken = queues.takeReceive();
        }
        return receiveToken != WorkQueues.NO_RECEIVE;
    }

    private void finish(Packet packet) {
        if (packet.type.needsReceive()) {
            complete(
                    CompletionStatus.SUCCESS,
                    underWay == WRITING,
                    received,
                    completionFlags(packet),
                    immediateOf(packet));
        } else {
            drop();
        }
    }

    /** Gives the message up, and keeps the receive that it had taken for the next. */
    void drop() {
        underWay = NONE;
        received = 0;
    }

    /** Gives the message up, and completes the receive that it had taken. */
    void abort(CompletionStatus status) {
        if (receiveToken == WorkQueues.NO_RECEIVE) {
            drop();
        } else {
            complete(status, underWay == WRITING, received, 0, 0);
        }
    }

    /** Completes the receive that it holds. */
    private void complete(CompletionStatus status, boolean wasWrite, long length, int flags, int immediate) {
        CompletionOpcode opcode = wasWrite ? CompletionOpcode.RECEIVE_WRITE_WITH_IMMEDIATE : CompletionOpcode.RECEIVE;
        queues.completeReceive(receiveToken, status, opcode, length, flags, immediate, 0);
        reset();
    }

    /** Returns the flags that the last packet of a message gives its completion. */
    static int completionFlags(Packet last) {
        return (last.type.has(Header.IMMEDIATE) ? CompletionEntry.WITH_IMMEDIATE : 0)
                | (last.type.has(Header.IETH) ? CompletionEntry.WITH_INVALIDATE : 0)
                | (last.solicited ? CompletionEntry.SOLICITED_EVENT : 0);
    }

    static int immediateOf(Packet last) {
        return last.type.has(Header.IMMEDIATE) || last.type.has(Header.IETH) ? last.immediate : 0;
    }

    void reset() {
        drop();
        receiveToken = WorkQueues.NO_RECEIVE;
    }

    void checkpoint(ByteBuffer out) {
        out.put(underWay).putLong(received).putInt(receiveToken);
        out.putLong(writeAddress).putInt(writeKey).putLong(writeLength);
    }

    void restore(ByteBuffer in) {
        underWay = in.get();
        received = in.getLong();
        receiveToken = in.getInt();
        writeAddress = in.getLong();
        writeKey = in.getInt();
        writeLength = in.getLong();
    }
}

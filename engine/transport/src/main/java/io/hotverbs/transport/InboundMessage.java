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
    private final Scratch scratch;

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
        this.scratch = qp.transport.scratch;
    }

    /** Returns whether a request packet can come next, by its type and its size. */
    boolean isContinuedBy(Packet packet) {
        int mtu = qp.settings.mtu();
        return underWay == (packet.type.isFirst() ? NONE : kindOf(packet))
                && (packet.type.isLast()
                        ? packet.payloadLength <= mtu
                        : packet.payloadLength == mtu || isBurst(packet, mtu));
    }

    private boolean isBurst(Packet packet, int mtu) {
        return qp.transport.takesBursts
                && !packet.type.isFirst()
                && packet.payloadLength > mtu
                && packet.payloadLength % mtu == 0;
    }

    /** Returns whether no message is under way, and no receive kept for the next. */
    boolean holdsNothing() {
        return underWay == NONE && receiveToken == WorkQueues.NO_RECEIVE;
    }

    boolean isBetweenMessages() {
        return underWay == NONE;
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
        BufferList buffers = scratch.receiveBuffers;
        queues.readReceive(receiveToken, buffers);
        if (received + packet.payloadLength > buffers.totalLength()) {
            abort(CompletionStatus.LOC_LEN_ERR);
            return Syndrome.INVALID_REQUEST;
        }
        if (!dma.deliver(buffers, received, buffer, payload, packet.payloadLength)) {
            abort(CompletionStatus.LOC_PROT_ERR);
            return Syndrome.OPERATIONAL_ERROR;
        }
        if (packet.type.has(Header.IETH) && !dma.invalidateForPeer(packet.immediate)) {
            return Syndrome.ACCESS_ERROR;
        }
        return Syndrome.ACK;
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

    private boolean holdReceive() {
        if (receiveToken == WorkQueues.NO_RECEIVE) {
            receiveToken = queues.takeReceive();
        }
        return receiveToken != WorkQueues.NO_RECEIVE;
    }

    private void finish(Packet packet) {
        if (packet.type.needsReceive()) {
            scratch.arrivalOf(packet);
            end(CompletionStatus.SUCCESS);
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
        scratch.arrival.flags = 0;
        scratch.arrival.immediate = 0;
        end(status);
    }

    private void end(CompletionStatus status) {
        if (receiveToken != WorkQueues.NO_RECEIVE) {
            CompletionEntry arrival = scratch.arrival;
            arrival.status = status;
            arrival.opcode =
                    underWay == WRITING ? CompletionOpcode.RECEIVE_WRITE_WITH_IMMEDIATE : CompletionOpcode.RECEIVE;
            arrival.length = received;
            queues.completeReceive(receiveToken, arrival);
        }
        reset();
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

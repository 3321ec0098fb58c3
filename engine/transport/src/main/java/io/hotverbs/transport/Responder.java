package io.hotverbs.transport;

import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.spi.Mapping;
import io.hotverbs.wire.Header;
import io.hotverbs.wire.Operation;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.Syndrome;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.OptionalLong;

/** Checks and executes the peer's requests, in PSN order and each once. An extension does the same for its own through the public methods. */
public final class Responder {
    private static final VarHandle WORD = JAVA_LONG.varHandle();

    public final ResponseQueue queue;

    private final ReliableConnection connection;
    private final InboundMessage message;
    private final Dma dma;
    private final EarlyPackets early;

    Responder(ReliableConnection connection, ResponseQueue queue, InboundMessage message) {
        this.connection = connection;
        this.queue = queue;
        this.message = message;
        this.dma = connection.dma;
        this.early = connection.earlyPackets;
    }

    void onRequest(Packet packet, MemorySegment buffer, long payload) {
        long expected = queue.expectedPsn();
        long psn = psnFromWire(packet.psn);
        if (psn == expected) {
            boolean hadNak = queue.hasRaisedNak();
            execute(packet, buffer, payload);
            if (!early.isEmpty()) {
                early.onFilled(psn, hadNak, packet.ackRequested, this);
            }
        } else if (psn > expected && !early.keepsAfter(expected)) {
            onGap();
        } else if (psn > expected) {
            connection.count(Counter.OUT_OF_SEQUENCE);
            early.keep(psn, packet, buffer, payload);
        } else {
            early.onDuplicate(psn);
            connection.count(Counter.DUPLICATES_RECEIVED);
            if (carriesData(packet)) {
                queue.oweAck();
            } else {
                queue.repeat(packet, psn);
            }
        }
    }

    public long psnFromWire(int psn) {
        return connection.transport.psns.fromWire(psn, queue.expectedPsn());
    }

    /** Notes a request that has come ahead of its turn. */
    public void onGap() {
        connection.count(Counter.OUT_OF_SEQUENCE);
        queue.onGap();
    }

    /** Returns whether a request can come now, and its answer would fit in the queue. */
    public boolean hasRoomFor(boolean read) {
        return message.isBetweenMessages() && queue.hasRoom(read);
    }

    /** Returns the syndrome of a positive answer, with the credits that there are now. */
    public int ackSyndrome() {
        return connection.credits.ackSyndrome();
    }

    /** Enters the error state for a reason that no request is to blame for. */
    public void failFatally() {
        connection.raise(AsyncEvent.Type.QP_FATAL);
        connection.fail(CompletionStatus.WR_FLUSH_ERR);
    }

    private static boolean carriesData(Packet packet) {
        return packet.type.operation() == Operation.SEND || packet.type.operation() == Operation.WRITE;
    }

    void execute(Packet packet, MemorySegment buffer, long payload) {
        int verdict;
        if (!message.isContinuedBy(packet)) {
            verdict = Syndrome.INVALID_REQUEST;
        } else if (carriesData(packet)) {
            verdict = message.take(packet, buffer, payload);
            if (verdict == Syndrome.ACK) {
                long psns = connection.settings.packets(packet.payloadLength);
                connection.count(Counter.PACKETS_RECEIVED, psns - 1);
                queue.onDataAccepted(psns, packet.type.isLast() ? 1 : 0, packet.ackRequested);
            }
        } else if (isAnsweredByExtension(packet)) {
            verdict = Syndrome.ACK;
        } else if (!queue.hasRoom(true)) {
            verdict = Syndrome.INVALID_REQUEST;
        } else {
            verdict = packet.type == PacketType.READ_REQUEST ? read(packet) : atomic(packet);
        }
        if (verdict != Syndrome.ACK) {
            refuse(verdict);
        }
    }

    private boolean isAnsweredByExtension(Packet packet) {
        OptionalLong answer = packet.type.has(Header.ATOMIC_ETH) && queue.hasRoom(false)
                ? connection.extension.answerInternal(packet)
                : OptionalLong.empty();
        if (answer.isPresent()) {
            queue.addAtomic(answer.getAsLong(), true);
        }
        return answer.isPresent();
    }

    /** Owes a NAK for the expected PSN. All but an RNR NAK put the connection in the error state. */
    public void refuse(int syndrome) {
        early.onRefusal();
        queue.refuse(syndrome);
        if (syndrome == Syndrome.ACCESS_ERROR) {
            connection.raise(AsyncEvent.Type.QP_ACCESS_ERR);
        } else if (syndrome == Syndrome.INVALID_REQUEST) {
            connection.raise(AsyncEvent.Type.QP_REQ_ERR);
        }
        if (!Syndrome.isRnrNak(syndrome)) {
            connection.fail(CompletionStatus.WR_FLUSH_ERR);
        }
    }

    private int read(Packet packet) {
        if (!connection.settings.allows(REMOTE_READ) || packet.messageLength > Transport.MAX_MESSAGE_BYTES) {
            return Syndrome.INVALID_REQUEST;
        }
        if (!dma.allows(packet.remoteKey, packet.address, packet.messageLength, REMOTE_READ)) {
            return Syndrome.ACCESS_ERROR;
        }
        queue.addRead(packet);
        return Syndrome.ACK;
    }

    private int atomic(Packet packet) {
        if (!connection.settings.allows(REMOTE_ATOMIC) || packet.address % Long.BYTES != 0) {
            return Syndrome.INVALID_REQUEST;
        }
        Mapping target = dma.translate(packet.remoteKey, packet.address, Long.BYTES, REMOTE_ATOMIC);
        if (target == null) {
            return Syndrome.ACCESS_ERROR;
        }
        long offset = packet.address - target.base();
        // A region may be registered at any address, so the word itself may lie otherwise than its address says.
        if ((target.memory().address() + offset) % Long.BYTES != 0) {
            return Syndrome.INVALID_REQUEST;
        }
        long original;
        try {
            // An atomic access to a truncated file would end the JVM, where a plain one only throws.
            if (target.memory().isMapped()
                    && !Dma.read(target, packet.address, connection.transport.scratch.bytes, 0, Long.BYTES)) {
                return Syndrome.ACCESS_ERROR;
            }
            original = packet.type == PacketType.FETCH_ADD
                    ? (long) WORD.getAndAdd(target.memory(), offset, packet.swapOrAdd)
                    : (long) WORD.compareAndExchange(target.memory(), offset, packet.compare, packet.swapOrAdd);
        } catch (IllegalStateException freedByItsOwner) {
            return Syndrome.ACCESS_ERROR;
        }
        queue.addAtomic(original, false);
        return Syndrome.ACK;
    }
}

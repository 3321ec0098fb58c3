package io.hotverbs.transport;

import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Operation;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.Service;
import io.hotverbs.wire.Syndrome;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** A UC queue pair. A gap in the PSNs costs the message that it falls in, and the next first packet starts afresh. */
final class UnreliableConnection extends UnreliableQp {
    private final InboundMessage message = new InboundMessage(this);
    private long expectedPsn;

    UnreliableConnection(Transport transport, QpParts parts) {
        super(transport, Service.UC, parts);
    }

    @Override
    CompletionStatus check() {
        boolean reliableOnly = request.opcode.fetches() || request.opcode == Opcode.SEND_WITH_INVALIDATE;
        return reliableOnly ? CompletionStatus.LOC_QP_OP_ERR : CompletionStatus.SUCCESS;
    }

    @Override
    Route address(Packet packet) {
        return route();
    }

    @Override
    void startReceiving(int firstPsn) {
        expectedPsn = firstPsn;
    }

    @Override
    void receive(Gid source, Packet packet, MemorySegment buffer, long payload) {
        long psn = transport.psns.fromWire(packet.psn, expectedPsn);
        if (psn != expectedPsn) {
            count(psn < expectedPsn ? Counter.DUPLICATES_RECEIVED : Counter.OUT_OF_SEQUENCE);
        }
        if (psn != expectedPsn || packet.type.isFirst()) {
            message.drop();
        }
        expectedPsn = psn + 1;
        if (!message.isContinuedBy(packet)) {
            drop();
            return;
        }
        int verdict = message.take(packet, buffer, payload);
        if (verdict == Syndrome.ACK) {
            return;
        }
        if (packet.type.operation() == Operation.SEND && !Syndrome.isRnrNak(verdict)) {
            // The fault is in this side's own buffer, whose completion has said so.
            fail(CompletionStatus.WR_FLUSH_ERR);
        } else {
            drop();
        }
    }

    private void drop() {
        count(Counter.PACKETS_DROPPED);
        message.drop();
    }

    @Override
    void abortMessage() {
        message.abort(CompletionStatus.WR_FLUSH_ERR);
    }

    @Override
    void reset() {
        super.reset();
        message.reset();
    }

    @Override
    void checkpointProtocol(ByteBuffer out, long nowNs) {
        super.checkpointProtocol(out, nowNs);
        message.checkpoint(out.putLong(expectedPsn));
    }

    @Override
    void restoreProtocol(ByteBuffer in) {
        super.restoreProtocol(in);
        expectedPsn = in.getLong();
        message.restore(in);
    }
}

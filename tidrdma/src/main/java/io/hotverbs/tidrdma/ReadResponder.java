package io.hotverbs.tidrdma;

import static io.hotverbs.verbs.Access.REMOTE_READ;

import io.hotverbs.transport.ReliableConnection;
import io.hotverbs.transport.Responder;
import io.hotverbs.transport.Response;
import io.hotverbs.transport.Step;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Syndrome;
import io.hotverbs.wire.opa.TidList;
import io.hotverbs.wire.opa.TidOpcode;
import io.hotverbs.wire.opa.TidPacket;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Takes each READ_REQ as a request of one segment, and queues its data among the responder's other answers. */
final class ReadResponder {

    static final int KIND = 2;

    /** Beyond what the engine allows for each of the answers that it remembers. */
    static final int CHECKPOINT_BYTES = 25 * TidList.CHECKPOINT_BYTES;

    private final TidQp qp;
    private final Responder receives;
    private final WriteMapper writes;
    private final List<Answer> spares = new ArrayList<>();

    ReadResponder(TidQp qp, WriteMapper writes) {
        this.writes = writes;
        this.qp = qp;
        this.receives = qp.receives;
    }

    void onRequest(TidPacket request, MemorySegment buffer, long payload) {
        long length = request.messageLength;
        if (!qp.connection.settings().allows(REMOTE_READ)
                || length == 0
                || length > Parameters.SEGMENT_BYTES
                || !Conversion.isWholePages(0, length)) {
            receives.refuse(Syndrome.INVALID_REQUEST);
            return;
        }
        boolean hasList = qp.device.entries.decode(buffer, payload, request.payloadLength, length, qp.mtu());
        long psn = receives.psnFromWire(request.psn);
        if (psn > receives.queue.expectedPsn()) {
            receives.onGap();
        } else if (psn < receives.queue.expectedPsn()) {
            qp.connection.count(Counter.DUPLICATES_RECEIVED);
            if (hasList
                    && receives.queue.find(psn) instanceof Answer answer
                    && answer.firstPsn() == psn
                    && answer.length == length) {
                receives.queue.repeat(answer.describe(request), psn);
            }
        } else if (!receives.hasRoomFor(true)) {
            receives.refuse(Syndrome.OPERATIONAL_ERROR);
        } else if (!qp.connection.dma().allows(request.remoteKey, request.address, length, REMOTE_READ)) {
            receives.refuse(Syndrome.ACCESS_ERROR);
        } else if (!hasList) {
            receives.refuse(Syndrome.INVALID_REQUEST);
        } else {
            receives.queue.add(newAnswer().describe(request), qp.packetsIn((int) length));
            writes.onRead(psn);
        }
    }

    Answer newAnswer() {
        return spares.isEmpty() ? new Answer() : spares.removeLast();
    }

    /** One segment's data. Memory is read, and its key checked, as each packet leaves. */
    final class Answer extends Response {

        private final TidList entries = new TidList();
        private long address;
        private int key;
        private int length;
        private int flowPsn;
        private int destination;

        private Answer describe(TidPacket request) {
            entries.copyFrom(qp.device.entries);
            address = request.address;
            key = request.remoteKey;
            length = (int) request.messageLength;
            flowPsn = request.flowPsn;
            destination = request.flowDestination;
            return this;
        }

        @Override
        protected Step send(ReliableConnection connection, long psn, long index) {
            TidPacket packet = qp.newData(
                    TidOpcode.READ_RESP,
                    (flowPsn + (int) index) & Integer.MAX_VALUE,
                    destination,
                    entries,
                    (int) index,
                    length);
            packet.syndrome = receives.ackSyndrome();
            packet.msn = msn();
            packet.verbsPsn = connection.psnToWire(psn);
            long payload = qp.port.begin(packet);
            if (payload == Route.FULL) {
                return Step.BLOCKED;
            }
            return connection
                            .dma()
                            .readForPeer(key, address + index * qp.mtu(), qp.buffer(), payload, packet.payloadLength)
                    ? qp.commit(packet)
                    : refuse(connection, firstPsn());
        }

        @Override
        protected int kind() {
            return KIND;
        }

        @Override
        protected int packetsPerStep() {
            return TidQp.PACKETS_PER_TRAIN;
        }

        @Override
        protected boolean isRead() {
            return true;
        }

        @Override
        protected void onForgotten() {
            spares.add(this);
        }

        @Override
        protected void checkpointBody(ByteBuffer out) {
            entries.checkpoint(out.putLong(address)
                    .putInt(key)
                    .putInt(length)
                    .putInt(flowPsn)
                    .putInt(destination));
        }

        @Override
        protected void restoreBody(ByteBuffer in) {
            address = in.getLong();
            key = in.getInt();
            length = in.getInt();
            flowPsn = in.getInt();
            destination = in.getInt();
            entries.restore(in);
        }
    }
}

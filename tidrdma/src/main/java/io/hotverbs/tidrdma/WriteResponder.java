package io.hotverbs.tidrdma;

import static io.hotverbs.verbs.Access.REMOTE_WRITE;

import io.hotverbs.transport.ReliableConnection;
import io.hotverbs.transport.Responder;
import io.hotverbs.transport.Response;
import io.hotverbs.transport.Step;
import io.hotverbs.transport.Transport;
import io.hotverbs.verbs.Counter;
import io.hotverbs.wire.Syndrome;
import io.hotverbs.wire.opa.TidOpcode;
import io.hotverbs.wire.opa.TidPacket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Accepts WRITE_REQs, and offers their segments in order among the responder's other answers. */
final class WriteResponder {

    static final int KIND = 3;

    private final TidQp qp;
    private final Responder receives;
    private final WriteMapper mapper;
    private final Records<InboundWrite> writes;
    private final List<Offers> spares = new ArrayList<>();

    WriteResponder(TidQp qp, WriteMapper mapper) {
        this.qp = qp;
        this.receives = qp.receives;
        this.mapper = mapper;
        this.writes = mapper.writes;
    }

    void onRequest(TidPacket request) {
        long psn = receives.psnFromWire(request.psn);
        long length = request.messageLength;
        InboundWrite known = mapper.find(psn);
        if (known != null) {
            repeat(known, psn, request);
        } else if (psn > receives.queue.expectedPsn()) {
            receives.onGap();
        } else if (psn < receives.queue.expectedPsn()) {
            qp.connection.count(Counter.DUPLICATES_RECEIVED);
        } else if (!qp.connection.settings().allows(REMOTE_WRITE)
                || writes.size() == WriteRequester.MOST_OPEN
                || !receives.hasRoomFor(false)
                || length == 0
                || length > Transport.MAX_MESSAGE_BYTES
                || !Conversion.isWholePages(request.address, length)) {
            refuse(Syndrome.INVALID_REQUEST);
        } else if (!qp.connection.dma().allows(request.remoteKey, request.address, length, REMOTE_WRITE)) {
            refuse(Syndrome.ACCESS_ERROR);
        } else {
            InboundWrite write = writes.add();
            write.describe(psn, request);
            receives.queue.add(newOffers(), write.segments());
            mapper.mapMore(true);
        }
    }

    /** A fatal NAK would take the earlier WRITEs with it, so until they are done the request is only told to come again. */
    private void refuse(int syndrome) {
        receives.refuse(writes.isEmpty() ? syndrome : mapper.rnrNakFor(Parameters.WRITE_SEGMENTS));
    }

    /** The requester has gone back, so it will ask again for the later WRITEs too, and drops their offers until then. */
    private void repeat(InboundWrite write, long psn, TidPacket request) {
        qp.connection.count(Counter.DUPLICATES_RECEIVED);
        if (!write.isRepeatedBy(psn, request) || !(receives.queue.find(psn) instanceof Offers offers)) {
            return;
        }
        for (int place = writes.size() - 1; !writes.get(place).equals(write); place--) {
            writes.get(place).withheldFrom = 0;
        }
        write.withheldFrom = InboundWrite.NONE_WITHHELD;
        if (write.turnedAway) {
            write.turnedAway = false;
            receives.queue.reinstate();
        }
        receives.queue.repeat(offers, Math.min(psn, write.firstPsn + write.mapped));
        mapper.mapMore(true);
    }

    Offers newOffers() {
        return spares.isEmpty() ? new Offers() : spares.removeLast();
    }

    /** A request's place in the responder's queue. It sends a WRITE_RESP for each PSN, as its segment gets mapped. */
    final class Offers extends Response {

        @Override
        protected Step send(ReliableConnection connection, long psn, long index) {
            InboundWrite write = mapper.find(psn);
            if (write == null || index < write.received) {
                // The requester has used the offer, so it has had it.
                return Step.SENT;
            }
            InboundSegment segment = mapper.flow.find(psn);
            if (segment == null || index >= write.withheldFrom) {
                return Step.IDLE;
            }
            TidPacket offer = qp.newControl(TidOpcode.WRITE_RESP, connection.psnToWire(psn));
            offer.syndrome = receives.ackSyndrome();
            offer.msn = msn();
            Step step = qp.sendInvitation(offer, mapper.flow, segment);
            if (step == Step.SENT) {
                mapper.restartTimer();
            }
            return step;
        }

        @Override
        protected int kind() {
            return KIND;
        }

        @Override
        protected boolean countsAgainstReadLimit() {
            return false;
        }

        @Override
        protected boolean isWriting() {
            return mapper.find(firstPsn()) != null;
        }

        @Override
        protected void onForgotten() {
            spares.add(this);
        }

        @Override
        protected void checkpointBody(ByteBuffer out) {}

        @Override
        protected void restoreBody(ByteBuffer in) {}
    }
}

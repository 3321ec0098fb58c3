package io.hotverbs.tidrdma;

import static io.hotverbs.verbs.SendFlags.FENCE;

import io.hotverbs.transport.SendControl;
import io.hotverbs.transport.Step;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.opa.TidOpcode;
import io.hotverbs.wire.opa.TidPacket;
import java.lang.foreign.MemorySegment;

/** A WRITE's first leg: one WRITE_REQ for all of it, and a WRITE_RESP for each segment, which acknowledges its IB PSN. */
final class WriteRequester {

    static final int MOST_OPEN = 8;

    private final TidQp qp;
    private final SendControl sends;
    private final WriteSender sender;

    WriteRequester(TidQp qp, WriteSender sender) {
        this.qp = qp;
        this.sends = qp.sends;
        this.sender = sender;
    }

    static long segmentsOf(WorkRequest request) {
        return Math.ceilDiv(request.length(), Conversion.segmentBytes(request));
    }

    /** Asks for the segments from number {@code done} on. */
    Step send(int index, WorkRequest request, long psn, long done) {
        long segments = segmentsOf(request) - done;
        boolean isNew = psn == sends.unsentPsn();
        if ((isNew && sender.open.size() == MOST_OPEN)
                || (request.has(FENCE) && sends.readsInFlight() > 0)
                || !sends.hasRoomFor(segments)) {
            return Step.IDLE;
        }
        long offset = done * Conversion.segmentBytes(request);
        TidPacket packet = qp.newControl(TidOpcode.WRITE_REQ, qp.connection.psnToWire(psn));
        packet.address = request.remoteAddress + offset;
        packet.remoteKey = request.remoteKey;
        packet.messageLength = request.length() - offset;
        Step step = qp.send(packet);
        if (step == Step.SENT) {
            if (isNew) {
                sender.open.add(index);
            }
            sends.onSent(request, segments);
        }
        return step;
    }

    void onOffer(TidPacket offer, MemorySegment buffer, long payload) {
        long psn = sends.psnFromWire(offer.psn);
        if (psn < sends.unacknowledgedPsn() || psn >= sends.unsentPsn()) {
            return;
        }
        sends.takeCredits(offer.syndrome, offer.msn);
        if (!sends.acknowledgeBefore(psn) || !sender.takes(sends.unacknowledgedIndex(), offer.flowPsn)) {
            return;
        }
        OutboundSegment segment = sender.segments.spare();
        segment.request = sends.unacknowledgedIndex();
        WorkRequest request = qp.request(segment.request);
        if (!Conversion.isTid(request, Opcode.WRITE)) {
            sends.fail(CompletionStatus.BAD_RESP_ERR);
            return;
        }
        segment.ibPsn = psn;
        segment.offset = (psn - sends.unacknowledgedFirstPsn()) * Conversion.segmentBytes(request);
        segment.bytes = Conversion.segmentBytesAt(request, segment.offset);
        segment.packets = qp.packetsIn(segment.bytes);
        segment.endsRequest = segment.offset + segment.bytes == request.length();
        segment.destination = offer.flowDestination;
        if (segment.entries.decode(buffer, payload, offer.payloadLength, segment.bytes, qp.mtu())) {
            sender.onGranted(offer.flowPsn);
            sends.acknowledge(1);
        } else {
            sends.fail(CompletionStatus.BAD_RESP_ERR);
        }
    }
}

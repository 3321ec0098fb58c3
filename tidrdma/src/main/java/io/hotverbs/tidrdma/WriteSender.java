package io.hotverbs.tidrdma;

import io.hotverbs.transport.Step;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Syndrome;
import io.hotverbs.wire.opa.TidOpcode;
import io.hotverbs.wire.opa.TidPacket;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A WRITE's second leg: sends the granted segments, and retires them or sends them again as the responder says. */
final class WriteSender {

    private static final int MOST_SEGMENTS = 16;
    private static final int MOST_SEGMENTS_PER_REQUEST = 7;

    static final int CHECKPOINT_BYTES = 96 + MOST_SEGMENTS * OutboundSegment.CHECKPOINT_BYTES;

    final Records<OutboundSegment> segments = new Records<>(OutboundSegment::new);
    final OpenWrites open = new OpenWrites();
    final Resync resync;

    private final TidQp qp;

    /** Holds only while an answer is being taken. */
    private boolean hasAdvanced;

    WriteSender(TidQp qp) {
        this.qp = qp;
        this.resync = new Resync(qp);
    }

    /** Returns whether a request's next segment can be granted with this first flow PSN. */
    boolean takes(int request, int flowPsn) {
        int size = segments.size();
        boolean ringIsFull =
                size >= MOST_SEGMENTS_PER_REQUEST && segments.get(size - MOST_SEGMENTS_PER_REQUEST).request == request;
        return size < MOST_SEGMENTS && !ringIsFull && resync.isCurrent(flowPsn);
    }

    /** Adds the spare segment, which the caller has filled in. */
    void onGranted(int flowPsn) {
        OutboundSegment segment = segments.add();
        segment.delivered = segment.confirmed = 0;
        segment.wasSent = false;
        resync.onGranted(flowPsn, segment.numberFrom(flowPsn));
        qp.connection.wake();
    }

    Step sendOne() {
        if (resync.isUnderWay()) {
            return resync.sendOne();
        }
        for (int place = 0; place < segments.size(); place++) {
            OutboundSegment segment = segments.get(place);
            if (segment.next < segment.packets) {
                return sendTrain(segment);
            }
        }
        return Step.IDLE;
    }

    private Step sendTrain(OutboundSegment segment) {
        BufferList buffers = qp.request(segment.request).buffers;
        int end = Math.min(segment.packets, segment.next + TidQp.PACKETS_PER_TRAIN);
        Step first = sendData(segment, buffers);
        Step step = first;
        while (step == Step.SENT && segment.next < end) {
            step = sendData(segment, buffers);
        }
        return first;
    }

    private Step sendData(OutboundSegment segment, BufferList buffers) {
        boolean last = segment.next == segment.packets - 1;
        TidPacket packet = qp.newData(
                last && segment.endsRequest ? TidOpcode.WRITE_DATA_LAST : TidOpcode.WRITE_DATA,
                segment.psnOf(segment.next),
                segment.destination,
                segment.entries,
                segment.next,
                segment.bytes);
        long payload = qp.port.begin(packet);
        if (payload == Route.FULL) {
            // A link that never makes room is a peer that never answers.
            resync.expectAnswer();
            return Step.BLOCKED;
        }
        long offset = segment.offset + (long) segment.next * qp.mtu();
        if (!qp.connection.dma().gather(buffers, offset, qp.buffer(), payload, packet.payloadLength)) {
            // Earlier requests may still succeed, and the last of their ACKs brings it here again.
            if (open.isOldest(segment.request)) {
                qp.sends.fail(CompletionStatus.LOC_PROT_ERR);
            }
            return Step.IDLE;
        }
        segment.next++;
        if (last) {
            segment.wasSent = true;
            resync.expectAnswer();
        } else if (segment.equals(segments.oldest())) {
            // The link has room again, and no answer is due before this segment's end.
            resync.expectNoAnswer();
        }
        return qp.commit(packet);
    }

    void onAck(TidPacket ack) {
        long verbsPsn = qp.sends.psnFromWire(ack.verbsPsn);
        if (resync.isUnderWay()) {
            if (resync.isAnsweredBy(ack)) {
                onResynced(verbsPsn, ack.flowPsn);
                onAnswered();
            }
        } else if (!isStale(ack, verbsPsn)) {
            if (Syndrome.isAck(ack.syndrome)) {
                retireThrough(verbsPsn, ack.psn);
            } else {
                retireBefore(verbsPsn);
                resendFrom(verbsPsn, ack.psn);
            }
            onAnswered();
        }
    }

    private boolean isStale(TidPacket ack, long verbsPsn) {
        if (segments.isEmpty()) {
            return true;
        }
        OutboundSegment oldest = segments.oldest();
        return verbsPsn < oldest.ibPsn
                || (verbsPsn == oldest.ibPsn
                        && (!oldest.sharesGenerationWith(ack.psn) || oldest.packetOf(ack.psn) < oldest.delivered));
    }

    /** Only an answer that shows more to have arrived refills the retries, or data that cannot land would go for ever. */
    private void onAnswered() {
        if (hasAdvanced) {
            hasAdvanced = false;
            resync.onProgress();
            qp.sends.onProgress();
        }
        resync.onAnswered(!segments.isEmpty() && segments.oldest().next == segments.oldest().packets);
        qp.sends.resume();
    }

    private void confirm(OutboundSegment segment, int packets) {
        hasAdvanced |= packets > segment.confirmed;
        segment.confirmed = Math.max(segment.confirmed, packets);
    }

    /** Returns the oldest segment, if a packet's two PSNs are both its. */
    private @Nullable OutboundSegment oldestIfNamed(long verbsPsn, int flowPsn) {
        OutboundSegment oldest = segments.isEmpty() ? null : segments.oldest();
        return oldest != null && oldest.ibPsn == verbsPsn && oldest.sharesGenerationWith(flowPsn) ? oldest : null;
    }

    private void retireThrough(long verbsPsn, int lastArrivedPsn) {
        retireBefore(verbsPsn);
        OutboundSegment named = oldestIfNamed(verbsPsn, lastArrivedPsn);
        if (named != null && named.packetOf(lastArrivedPsn) >= named.packets - 1) {
            retireBefore(verbsPsn + 1);
        }
    }

    private void retireBefore(long verbsPsn) {
        while (!segments.isEmpty() && segments.oldest().ibPsn < verbsPsn && segments.oldest().wasSent) {
            if (segments.oldest().endsRequest) {
                open.removeOldest();
            }
            segments.removeOldest();
            hasAdvanced = true;
        }
    }

    /** The responder has counted nothing after the gap, so every later segment goes again too. */
    private void resendFrom(long verbsPsn, int expectedPsn) {
        OutboundSegment named = oldestIfNamed(verbsPsn, expectedPsn);
        if (named != null
                && named.packetOf(expectedPsn) >= named.delivered
                && named.packetOf(expectedPsn) < named.packets) {
            for (int place = 1; place < segments.size(); place++) {
                segments.get(place).next = 0;
            }
            named.next = named.packetOf(expectedPsn);
            confirm(named, named.next);
            qp.connection.count(Counter.TID_RESENDS);
        }
    }

    /** Both sides now number what has not arrived from the start of the new generation. */
    private void onResynced(long verbsPsn, int lastArrivedPsn) {
        retireThrough(verbsPsn, lastArrivedPsn);
        OutboundSegment named = oldestIfNamed(verbsPsn, lastArrivedPsn);
        if (named != null) {
            named.delivered = Math.clamp(named.packetOf(lastArrivedPsn) + 1L, named.delivered, named.packets - 1);
            confirm(named, named.delivered);
        }
        int next = resync.firstPsnOfTarget();
        for (int place = 0; place < segments.size(); place++) {
            next = segments.get(place).numberFrom(next);
        }
        resync.finish(next);
        if (!segments.isEmpty()) {
            qp.connection.count(Counter.TID_RESENDS);
        }
    }

    /** The key of a segment that had been granted has been revoked. All before it have arrived. */
    void onAccessError(long psn) {
        if (!segments.isEmpty() && psn >= segments.oldest().ibPsn && psn <= segments.get(segments.size() - 1).ibPsn) {
            retireBefore(psn);
            qp.sends.resume();
            qp.sends.fail(CompletionStatus.REM_ACCESS_ERR);
        }
    }

    void clear() {
        segments.keepOldest(0);
        open.clear();
        resync.clear();
    }

    void checkpoint(ByteBuffer out, long nowNs) {
        segments.checkpoint(out);
        open.checkpoint(out);
        resync.checkpoint(out, nowNs);
    }

    void restore(ByteBuffer in) {
        segments.restore(in);
        open.restore(in);
        resync.restore(in);
    }
}

package io.hotverbs.tidrdma;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.SendFlags.FENCE;

import io.hotverbs.transport.SendControl;
import io.hotverbs.transport.Step;
import io.hotverbs.transport.Transport;
import io.hotverbs.transport.tid.Arrival;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.opa.TidList;
import io.hotverbs.wire.opa.TidOpcode;
import io.hotverbs.wire.opa.TidPacket;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Asks for a READ segment by segment, and receives the data. A segment's last packet is its acknowledgement. */
final class ReadRequester {

    static final int CHECKPOINT_BYTES = 96 + (Transport.MAX_READS_IN_FLIGHT + 1) * InboundSegment.CHECKPOINT_BYTES;

    private static final int MOST_SEGMENTS_PER_REQUEST = 7;
    private static final int MOST_FREE_RESTARTS = 7;

    final ReceiveFlow flow;

    private final TidQp qp;
    private final SendControl sends;

    // The segment to be mapped next, while it waits for resources.
    private int wantedIndex;
    private long wantedPsn;
    private long wantedOffset;

    /** Whether the data that was last asked for again has begun to come, so that a packet ahead means a new loss. */
    private boolean repeatHasBegun;

    private int freeRestarts;

    /** Whether a fenced READ has gone ahead of earlier ones. What follows it must still wait for those. */
    private boolean fenceIsOpen;

    private int fenceIndex;

    ReadRequester(TidQp qp) {
        this.qp = qp;
        this.sends = qp.sends;
        this.flow = new ReceiveFlow(qp, this::mapWhileWaiting);
    }

    boolean isFencing(int index) {
        fenceIsOpen &= sends.unacknowledgedIndex() - fenceIndex < 0;
        return fenceIsOpen && index - fenceIndex > 0;
    }

    /** A whole segment passes before anything shows, so it gets a timeout for each of its packets. */
    int timeoutFactor() {
        boolean awaited = !flow.segments.isEmpty() && flow.segments.oldest().ibPsn == sends.unacknowledgedPsn();
        return awaited
                ? Integer.highestOneBit(2 * qp.packetsIn(qp.negotiation.peer().segmentPages() * TidList.PAGE_BYTES) - 1)
                : 1;
    }

    Step send(int index, WorkRequest request, long psn, long done) {
        boolean fenced = done == 0 && request.has(FENCE);
        if (sends.readsInFlight() >= qp.connection.settings().readLimit()
                || (fenced && sends.readsInFlight() > segmentsBefore(psn))) {
            return Step.IDLE;
        }
        long offset = done * qp.mtu();
        InboundSegment segment = flow.find(psn);
        if (segment == null && flow.segments.size() - segmentsBefore(psn - done) < mostSegments()) {
            wantedIndex = index;
            wantedPsn = psn;
            wantedOffset = offset;
            segment = mapWanted();
        }
        if (segment == null || !sends.hasRoomFor(segment.packets)) {
            return Step.IDLE;
        }
        TidPacket packet = qp.newControl(TidOpcode.READ_REQ, qp.connection.psnToWire(psn));
        packet.address = request.remoteAddress + offset;
        packet.remoteKey = request.remoteKey;
        packet.messageLength = Conversion.segmentBytesAt(request, offset);
        Step step = qp.sendInvitation(packet, flow, segment);
        if (step == Step.SENT) {
            if (fenced && psn == sends.unsentPsn() && sends.readsInFlight() > 0) {
                fenceIsOpen = true;
                fenceIndex = index;
            }
            sends.onSent(request, segment.packets);
        }
        return step;
    }

    private int mostSegments() {
        return Math.min(qp.negotiation.peer().readSegments(), MOST_SEGMENTS_PER_REQUEST);
    }

    private int segmentsBefore(long psn) {
        int count = 0;
        while (count < flow.segments.size() && flow.segments.get(count).ibPsn < psn) {
            count++;
        }
        return count;
    }

    private void mapWhileWaiting() {
        if (mapWanted() != null) {
            qp.connection.wake();
        }
    }

    private @Nullable InboundSegment mapWanted() {
        WorkRequest request = qp.request(wantedIndex);
        int bytes = Conversion.segmentBytesAt(request, wantedOffset);
        BufferList buffers = request.buffers;
        flow.pages.clear();
        long start = 0;
        for (int entry = 0; entry < buffers.size(); start += buffers.length(entry++)) {
            long from = Math.max(start, wantedOffset);
            long to = Math.min(start + buffers.length(entry), wantedOffset + bytes);
            if (from < to) {
                flow.pages.add(buffers.key(entry), buffers.address(entry) + from - start, to - from);
            }
        }
        flow.map(LOCAL_WRITE, wantedPsn, qp.packetsIn(bytes), wantedOffset + bytes == request.length());
        return flow.find(wantedPsn);
    }

    void onData(TidPacket packet, Arrival arrival) {
        if (flow.segments.isEmpty()
                || flow.segments.oldest().ibPsn >= sends.unsentPsn()
                || arrival == Arrival.GENERATION_ERROR) {
            return;
        }
        long verbsPsn = sends.psnFromWire(packet.verbsPsn);
        if (arrival == Arrival.PROTECTION_ERROR) {
            failIfOldest(packet);
        } else if (arrival == Arrival.IN_SEQUENCE
                || (verbsPsn >= sends.unacknowledgedPsn() && verbsPsn < sends.unsentPsn())) {
            take(packet, arrival);
        }
    }

    /** Earlier requests may still succeed. */
    private void failIfOldest(TidPacket packet) {
        InboundSegment oldest = flow.segments.oldest();
        if (oldest.has(packet) && sends.acknowledgeBefore(oldest.ibPsn)) {
            sends.fail(CompletionStatus.LOC_PROT_ERR);
        }
    }

    private void take(TidPacket packet, Arrival arrival) {
        if (!sends.acknowledgeBefore(flow.segments.oldest().ibPsn)) {
            // All is asked for again, and what the adapter has counted so far no longer counts.
            flow.checksInSoftware = true;
            repeatHasBegun = false;
            return;
        }
        switch (SequenceCheck.of(flow, packet, arrival)) {
            case FIRST_ERROR -> {
                noteRestart();
                sends.restartOnce();
            }
            case AHEAD -> {
                // Left to the timer, each further loss would cost as many timeouts as a segment has packets.
                if (repeatHasBegun && freeRestarts++ < MOST_FREE_RESTARTS) {
                    noteRestart();
                    sends.restartFreely();
                }
            }
            case BEHIND -> repeatHasBegun = true;
            case ADVANCED -> onProgress();
            case FINISHED -> finish(packet);
        }
    }

    private void noteRestart() {
        repeatHasBegun = false;
        qp.connection.count(Counter.TID_RESENDS);
    }

    private void onProgress() {
        repeatHasBegun = true;
        freeRestarts = 0;
        sends.onProgress();
    }

    private void finish(TidPacket last) {
        InboundSegment segment = flow.segments.oldest();
        onProgress();
        flow.finishOldest();
        if (segment.endsRequest) {
            flow.releaseFlowIfIdle();
        }
        qp.connection.count(Counter.TID_SEGMENTS);
        sends.takeCredits(last.syndrome, last.msn);
        sends.acknowledge(segment.packets);
        flow.shareOut();
    }

    /** A READ that has not begun may not begin now, and must not keep from others what it cannot use. */
    void onDraining() {
        if (wantedOffset == 0 && wantedPsn >= sends.unsentPsn()) {
            flow.withdraw(wantedPsn);
        }
    }

    void clear() {
        flow.clear();
        fenceIsOpen = false;
    }

    void checkpoint(ByteBuffer out) {
        Flags.put(out, repeatHasBegun, fenceIsOpen)
                .putInt(wantedIndex)
                .putLong(wantedPsn)
                .putLong(wantedOffset)
                .putInt(freeRestarts)
                .putInt(fenceIndex);
        flow.checkpoint(out);
    }

    void restore(ByteBuffer in) {
        Flags flags = Flags.from(in);
        repeatHasBegun = flags.next();
        fenceIsOpen = flags.next();
        wantedIndex = in.getInt();
        wantedPsn = in.getLong();
        wantedOffset = in.getLong();
        freeRestarts = in.getInt();
        fenceIndex = in.getInt();
        flow.restore(in);
    }
}

package io.hotverbs.tidrdma;

import static io.hotverbs.transport.tid.ReceiveContext.NO_FLOW;
import static java.util.Objects.requireNonNull;

import io.hotverbs.transport.tid.ReceiveContext;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.wire.opa.FlowPsn;
import io.hotverbs.wire.opa.TidPacket;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The receiving side of TID READs or of TID WRITEs: a hardware flow, its mapped segments, and its place in a {@link WaitQueue}. */
final class ReceiveFlow {

    enum Outcome {
        MAPPED,

        /** The generation is used up, and the data of its segments is still to come. */
        AT_SYNC_POINT,

        WAITING
    }

    final Records<InboundSegment> segments = new Records<>(InboundSegment::new);

    /** What {@link #map} is to map. It is not shared, since others may map theirs in the middle of that call. */
    final BufferList pages = new BufferList();

    /** Asks {@link #map} for the same segment once more. */
    final Runnable tryAgain;

    long ticket;

    /** Whether the flow has seen a sequence error, after which the adapter shows every header and counts none. */
    boolean checksInSoftware;

    /** The generation of the flow that is held or was held last, or the one that a RESYNC has set for the next flow. */
    int generation = FlowPsn.UNUSED;

    private final TidQp qp;
    private final ReceiveContext context;
    private final TidDevice.Queues queues;

    private @Nullable WaitQueue waitingIn;
    private int flow = NO_FLOW;
    private boolean holdsFlow;
    private boolean generationPromised;
    private int nextSequence;

    ReceiveFlow(TidQp qp, Runnable tryAgain) {
        this.qp = qp;
        this.tryAgain = tryAgain;
        this.context = qp.port.context();
        this.queues = qp.device.queuesOf(context);
    }

    int destination() {
        return TidPacket.destinationOf(TidPacket.KDETH_PREFIX, Math.max(0, flow), context.number());
    }

    int psnOf(InboundSegment segment, int packet) {
        return FlowPsn.of(generation, segment.firstSequence + packet);
    }

    int adaptersSequence() {
        return FlowPsn.sequence(context.expectedPsn(flow));
    }

    @Nullable
    InboundSegment find(long ibPsn) {
        for (int place = 0; place < segments.size(); place++) {
            if (segments.get(place).ibPsn == ibPsn) {
                return segments.get(place);
            }
        }
        return null;
    }

    /** Maps the next segment, if the generation has room for {@code reservedPackets} and nobody is ahead. */
    Outcome map(Access access, long ibPsn, int reservedPackets, boolean endsRequest) {
        if (holdsFlow && nextSequence + reservedPackets > FlowPsn.PACKETS_PER_GENERATION) {
            if (!segments.isEmpty()) {
                return Outcome.AT_SYNC_POINT;
            }
            releaseFlow();
            queues.flows().serve();
        }
        if (!holdsFlow && !(queues.flows().admits(this) && takeFlow())) {
            return waitIn(queues.flows());
        }
        InboundSegment segment = segments.spare();
        if (!queues.entries().admits(this)
                || !context.map(pages, qp.connection.number(), access, qp.mtu(), segment.entries)) {
            return waitIn(queues.entries());
        }
        stopWaiting();
        segment.ibPsn = ibPsn;
        segment.packets = qp.packetsIn((int) pages.totalLength());
        segment.arrived = 0;
        segment.endsRequest = endsRequest;
        number(segments.add());
        return Outcome.MAPPED;
    }

    private boolean takeFlow() {
        int taken = context.takeFlow(
                flow,
                ((long) qp.connection.number() << Integer.SIZE)
                        + qp.connection.settings().firstReceivePsn());
        if (taken == NO_FLOW) {
            return false;
        }
        flow = taken;
        holdsFlow = true;
        startGeneration(generationPromised ? generation : FlowPsn.generation(context.expectedPsn(flow)));
        return true;
    }

    /** Numbers what has not arrived from the start of a generation. Without a flow, the next one gets that generation. */
    void startGeneration(int next) {
        generation = next;
        generationPromised = !holdsFlow;
        checksInSoftware = false;
        nextSequence = 0;
        if (holdsFlow) {
            context.programFlow(flow, next);
        }
        for (int place = 0; place < segments.size(); place++) {
            number(segments.get(place));
        }
    }

    private void number(InboundSegment segment) {
        segment.firstSequence = nextSequence - segment.arrived;
        nextSequence = segment.firstSequence + segment.packets;
        context.expect(segment.entries, flow, segment.firstSequence, qp.mtu());
    }

    private Outcome waitIn(WaitQueue queue) {
        if (!queue.equals(waitingIn)) {
            stopWaiting();
            ticket = queue.nextTicket();
            waitingIn = queue;
            queue.add(this);
        }
        return Outcome.WAITING;
    }

    private void stopWaiting() {
        if (waitingIn != null) {
            waitingIn.remove(this);
            waitingIn = null;
        }
    }

    /** Returns how many segments' worth of time the wait may take. A flow is held for up to a generation. */
    int segmentsToWait() {
        int place = requireNonNull(waitingIn).placeOf(this);
        return holdsFlow
                ? place
                : place * (FlowPsn.PACKETS_PER_GENERATION + 1) / qp.packetsIn(Parameters.SEGMENT_BYTES);
    }

    /** Unmaps the oldest segment. The caller ends with {@link #shareOut}, when its own state is in order. */
    void finishOldest() {
        context.unmap(segments.oldest().entries);
        segments.removeOldest();
    }

    /** Stops waiting for the newest segment, or unmaps it if its wait has ended. */
    void withdraw(long ibPsn) {
        stopWaiting();
        InboundSegment unused = find(ibPsn);
        if (unused != null) {
            context.unmap(unused.entries);
            nextSequence = unused.firstSequence;
            segments.keepOldest(segments.size() - 1);
        }
        releaseFlowIfIdle();
        shareOut();
    }

    void releaseFlowIfIdle() {
        if (holdsFlow && segments.isEmpty() && waitingIn == null) {
            releaseFlow();
        }
    }

    private void releaseFlow() {
        context.releaseFlow(flow);
        holdsFlow = false;
    }

    /** Offers the free flows and entries to the QPs that wait for them. */
    void shareOut() {
        queues.flows().serve();
        queues.entries().serve();
    }

    void clear() {
        stopWaiting();
        while (!segments.isEmpty()) {
            finishOldest();
        }
        releaseFlowIfIdle();
        generation = FlowPsn.UNUSED;
        generationPromised = false;
    }

    void checkpoint(ByteBuffer out) {
        Flags.put(out, checksInSoftware, holdsFlow, generationPromised, waitingIn != null);
        segments.checkpoint(out.putLong(ticket).putInt(generation).putInt(flow).putInt(nextSequence));
    }

    void restore(ByteBuffer in) {
        Flags flags = Flags.from(in);
        checksInSoftware = flags.next();
        holdsFlow = flags.next();
        generationPromised = flags.next();
        ticket = in.getLong();
        generation = in.getInt();
        flow = in.getInt();
        nextSequence = in.getInt();
        segments.restore(in);
        if (flags.next()) {
            waitingIn = holdsFlow ? queues.entries() : queues.flows();
            waitingIn.add(this);
        }
    }
}

package io.hotverbs.tidrdma;

import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static java.util.Objects.requireNonNull;

import io.hotverbs.transport.Settings;
import io.hotverbs.transport.Timers;
import io.hotverbs.wire.Syndrome;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Gets the responder's WRITEs their resources, turns a request away when there are none, and does not hold them for ever. */
final class WriteMapper {

    static final int CHECKPOINT_BYTES = 64
            + WriteRequester.MOST_OPEN * InboundWrite.CHECKPOINT_BYTES
            + Parameters.WRITE_SEGMENTS * InboundSegment.CHECKPOINT_BYTES;

    private static final int MOST_UNACKNOWLEDGED = 7;

    /** In the peer's timeouts: eight times its seven retries. */
    private static final int PATIENCE = 56;

    private static final long NO_READ = Long.MIN_VALUE;

    final Records<InboundWrite> writes = new Records<>(InboundWrite::new);
    final ReceiveFlow flow;

    private final TidQp qp;
    private final Timers.Timer resourceTimer;

    /** The {@link #activity} when the timer was started. */
    private long activityBefore;

    /** The PSN of the newest TID READ, until data shows that the requester is past it. */
    private long readPsn = NO_READ;

    WriteMapper(TidQp qp) {
        this.qp = qp;
        this.flow = new ReceiveFlow(qp, () -> mapMore(false));
        this.resourceTimer = qp.connection.newTimer(this::onTimeout);
    }

    @Nullable
    InboundWrite find(long psn) {
        for (int place = 0; place < writes.size(); place++) {
            if (psn >= writes.get(place).firstPsn && psn < writes.get(place).endPsn()) {
                return writes.get(place);
            }
        }
        return null;
    }

    /** Maps as many segments as it may. If resources run out while a packet is being handled, the requester is told. */
    void mapMore(boolean onArrival) {
        for (int place = 0; place < writes.size(); place++) {
            InboundWrite write = writes.get(place);
            while (write.mapped < write.segments()) {
                if (flow.segments.size() == Parameters.WRITE_SEGMENTS) {
                    return;
                }
                boolean ringIsFull = write.mapped - write.acknowledged >= MOST_UNACKNOWLEDGED;
                ReceiveFlow.Outcome outcome = ringIsFull ? ReceiveFlow.Outcome.WAITING : mapNext(write);
                if (outcome != ReceiveFlow.Outcome.MAPPED) {
                    if (outcome == ReceiveFlow.Outcome.WAITING && onArrival) {
                        turnAway(place, ringIsFull ? Parameters.WRITE_SEGMENTS : flow.segmentsToWait());
                    }
                    return;
                }
            }
        }
        flow.releaseFlowIfIdle();
    }

    private ReceiveFlow.Outcome mapNext(InboundWrite write) {
        long offset = (long) write.mapped * Parameters.SEGMENT_BYTES;
        flow.pages.clear();
        flow.pages.add(write.key, write.address + offset, Math.min(Parameters.SEGMENT_BYTES, write.length - offset));
        ReceiveFlow.Outcome outcome = flow.map(
                REMOTE_WRITE,
                write.firstPsn + write.mapped,
                qp.packetsIn(Parameters.SEGMENT_BYTES),
                write.mapped + 1 == write.segments());
        if (outcome == ReceiveFlow.Outcome.MAPPED) {
            write.mapped++;
            if (!resourceTimer.isRunning()) {
                restartTimer();
            }
            qp.connection.wake();
        }
        return outcome;
    }

    private void turnAway(int place, int segmentsToWait) {
        InboundWrite write = writes.get(place);
        long psn = write.firstPsn + write.mapped;
        if (!write.turnedAway && hasOnlyWritesFrom(place) && qp.receives.queue.find(psn) != null) {
            writes.keepOldest(place + 1);
            write.turnedAway = true;
            write.withheldFrom = Math.min(write.withheldFrom, write.mapped);
            qp.receives.queue.retreatTo(psn);
            qp.receives.refuse(rnrNakFor(segmentsToWait));
        }
    }

    /** Any other request has been executed, and cannot be forgotten. A requester that keeps the interlock sends none. */
    private boolean hasOnlyWritesFrom(int place) {
        long psns = 0;
        for (int later = place; later < writes.size(); later++) {
            psns += writes.get(later).segments();
        }
        return writes.get(place).firstPsn + psns == qp.receives.queue.expectedPsn();
    }

    int rnrNakFor(int segments) {
        return Syndrome.rnrNakFor((long) segments * Parameters.SEGMENT_BYTES / qp.port.bytesPerMicrosecond() * 1000);
    }

    void onRead(long psn) {
        readPsn = psn;
    }

    void onOldestReceived() {
        readPsn = flow.segments.oldest().ibPsn > readPsn ? NO_READ : readPsn;
        requireNonNull(find(flow.segments.oldest().ibPsn)).received++;
        flow.finishOldest();
        // Those who have waited come first.
        flow.shareOut();
        mapMore(true);
        restartTimer();
        flow.shareOut();
    }

    void onAcknowledged() {
        for (int place = 0; place < writes.size(); place++) {
            writes.get(place).acknowledged = writes.get(place).received;
        }
        while (!writes.isEmpty()
                && writes.oldest().acknowledged == writes.oldest().segments()) {
            writes.removeOldest();
        }
        mapMore(false);
    }

    /** A requester takes no offer while it recovers an earlier TID READ, whose timeouts are far longer. */
    void restartTimer() {
        long timeoutUs = Settings.timeoutNs(qp.negotiation.peer().timeoutCode()) / 1000;
        int timeouts = PATIENCE * (readPsn == NO_READ ? 1 : qp.packetsIn(Parameters.SEGMENT_BYTES));
        resourceTimer.start(flow.segments.isEmpty() ? 0 : timeouts * timeoutUs * 1000);
        activityBefore = activity();
    }

    /** Changes with each packet that software has seen, and with those that the adapter's flow has counted in its place. */
    private long activity() {
        return qp.connection.packetsSeen() + (flow.segments.isEmpty() ? 0 : flow.adaptersSequence());
    }

    private void onTimeout() {
        if (qp.connection.route().isPaused() || activity() != activityBefore) {
            restartTimer();
        } else {
            qp.receives.failFatally();
        }
    }

    void clear() {
        writes.keepOldest(0);
        flow.clear();
        resourceTimer.stop();
        readPsn = NO_READ;
    }

    void checkpoint(ByteBuffer out, long nowNs) {
        writes.checkpoint(out.putLong(resourceTimer.remainingNs(nowNs))
                .putLong(activityBefore)
                .putLong(readPsn));
        flow.checkpoint(out);
    }

    void restore(ByteBuffer in) {
        resourceTimer.start(in.getLong());
        activityBefore = in.getLong();
        readPsn = in.getLong();
        writes.restore(in);
        flow.restore(in);
    }
}

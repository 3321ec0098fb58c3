package io.hotverbs.transport;

import io.hotverbs.wire.Packet;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * On a lossy link, keeps the requests that come ahead of their turn, and decides when the gap before them gets its NAK. A packet that is kept has not
 * been acknowledged, so it may be dropped at any time, as it is in a swap.
 */
final class EarlyPackets {
    private static final int SLOTS = (int) SendWindow.MAX_UNACKNOWLEDGED_PSNS;

    /** A requester that goes back N has the rest on its way, so the next gap is reported only when its packets stop coming. */
    private static final long SETTLE_NS = 100_000;

    private static final long MOST_PATIENCE_NS = 16_000_000;

    /** The peer may have gone, and the pool is shared. */
    private static final long LEAST_LIFETIME_NS = 500_000_000;

    private static final long WITNESS_NS = 1_000_000_000;
    private static final long NONE = -1;

    private final ReliableConnection connection;
    private final ResponseQueue responses;
    private final PacketPool pool;
    private final Timers.Timer nakTimer;
    private final Timers.Timer expiry;

    /** By PSN. It is empty until a packet comes early. */
    private PacketPool.@Nullable Kept[] slots = {};

    private int count;
    private long refusedPsn = NONE;

    /** How long a gap may be a late packet's (RACK's reordering window). It is 0 until a packet has proved late. */
    private long patienceNs;

    /** A PSN that has had a NAK, and when. If its packet comes twice, the first was only late. */
    private long witnessPsn = NONE;

    private long witnessNs;
    private long witnessLateNs;

    EarlyPackets(ReliableConnection connection, ResponseQueue responses) {
        this.connection = connection;
        this.responses = responses;
        this.pool = connection.transport.pool;
        this.nakTimer = connection.newTimer(this::reportGap);
        this.expiry = connection.newTimer(this::clear);
    }

    boolean isEmpty() {
        return count == 0;
    }

    private static int slotOf(long psn) {
        return (int) psn & (SLOTS - 1);
    }

    /** What comes before a connection's first packet may be left over from before a reset. What follows an RNR NAK is all sent again. */
    boolean keepsAfter(long expectedPsn) {
        return !connection.isLossless()
                && expectedPsn != connection.settings.firstReceivePsn()
                && expectedPsn != refusedPsn;
    }

    void onRefusal() {
        clear();
        refusedPsn = responses.expectedPsn();
    }

    private long lifetimeNs() {
        return Math.max(LEAST_LIFETIME_NS, connection.settings.timeoutNs());
    }

    /** Takes a packet after a gap. One for which there is no room is dropped. */
    void keep(long psn, Packet packet, MemorySegment buffer, long payload) {
        if (psn - responses.expectedPsn() < SLOTS) {
            slots = slots.length == 0 ? new PacketPool.Kept[SLOTS] : slots;
            PacketPool.Kept kept = slots[slotOf(psn)] == null ? pool.copy(packet, buffer, payload) : null;
            if (kept != null) {
                kept.arrivalNs = connection.transport.host.nowNs();
                slots[slotOf(psn)] = kept;
                count++;
                learnFromOvertaking(psn, kept.arrivalNs);
            }
        }
        if (!expiry.isRunning()) {
            expiry.start(lifetimeNs());
        }
        if (!nakTimer.isRunning() && !responses.hasRaisedNak()) {
            if (patienceNs == 0) {
                reportGap();
            } else {
                nakTimer.start(patienceNs);
            }
        }
    }

    /** A packet that comes after the one behind it was late, unless a NAK has asked for it. One such packet changes little. */
    private void learnFromOvertaking(long psn, long nowNs) {
        PacketPool.Kept next = slots[slotOf(psn + 1)];
        if (next != null && !responses.hasRaisedNak()) {
            raisePatience(2 * Math.min(nowNs - next.arrivalNs, Math.max(SETTLE_NS, patienceNs)));
        }
    }

    private void raisePatience(long wantedNs) {
        long timeoutNs = connection.settings.timeoutNs();
        long mostNs = timeoutNs == 0 ? MOST_PATIENCE_NS : Math.min(MOST_PATIENCE_NS, timeoutNs / 4);
        patienceNs = Math.min(mostNs, Math.max(patienceNs, wantedNs));
    }

    private void reportGap() {
        if (responses.hasRaisedNak()) {
            return;
        }
        long nowNs = connection.transport.host.nowNs();
        if (witnessPsn == NONE || nowNs - witnessNs > WITNESS_NS || responses.expectedPsn() - witnessPsn > SLOTS) {
            witnessPsn = responses.expectedPsn();
            witnessNs = nowNs;
            witnessLateNs = 0;
        }
        responses.onGap();
    }

    void onDuplicate(long psn) {
        if (psn == witnessPsn) {
            witnessPsn = NONE;
            raisePatience(2 * Math.max(SETTLE_NS, patienceNs + witnessLateNs));
        }
        if (nakTimer.isRunning()) {
            nakTimer.start(Math.max(patienceNs, SETTLE_NS));
        }
    }

    /** Has the responder execute what waited for the packet with this PSN, which it has just executed. */
    void onFilled(long psn, boolean hadNak, boolean requestedAck, Responder responder) {
        if (psn == witnessPsn) {
            witnessLateNs = connection.transport.host.nowNs() - witnessNs;
        }
        for (long next = psn; count > 0; next++) {
            PacketPool.Kept kept = slots[slotOf(next)];
            boolean isExpected = next == responses.expectedPsn();
            if (kept == null && isExpected) {
                break;
            }
            if (kept != null) {
                slots[slotOf(next)] = null;
                count--;
                if (isExpected && pool.headers.decode(kept.bytes, 0, kept.length)) {
                    responder.execute(pool.headers, kept.bytes, pool.headers.headerBytes());
                }
                pool.release(kept);
            }
        }
        if (count == 0 && requestedAck) {
            // That is how a resend or a probe ends a gap, so the packet was really lost.
            patienceNs = patienceNs <= 2 * SETTLE_NS ? 0 : patienceNs / 2;
        }
        expiry.start(count == 0 ? 0 : lifetimeNs());
        if (!responses.hasRaisedNak()) {
            // An ACK that ends just before the next gap would say that nothing has been kept.
            responses.onGapFilled(count == 0 || !hadNak);
            // A requester that resends only what is missing asks for an ACK with the last of it.
            if (count > 0 && hadNak && requestedAck && patienceNs == 0) {
                reportGap();
            } else {
                nakTimer.start(count == 0 ? 0 : Math.max(patienceNs, SETTLE_NS));
            }
        }
    }

    void clear() {
        nakTimer.stop();
        expiry.stop();
        refusedPsn = witnessPsn = NONE;
        for (int slot = 0; count > 0; slot++) {
            PacketPool.Kept kept = slots[slot];
            if (kept != null) {
                slots[slot] = null;
                count--;
                pool.release(kept);
            }
        }
    }

    void checkpoint(ByteBuffer out) {
        out.putLong(patienceNs).put((byte) (count > 0 ? 1 : 0));
    }

    void restore(ByteBuffer in) {
        patienceNs = Math.clamp(in.getLong(), 0, MOST_PATIENCE_NS);
        if (in.get() != 0) {
            responses.onGap();
        }
    }
}

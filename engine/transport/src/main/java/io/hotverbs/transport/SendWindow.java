package io.hotverbs.transport;

import io.hotverbs.verbs.spi.WorkRequest;
import java.nio.ByteBuffer;

/**
 * How far the requester has got. Requests are named by their index in the send queue, and
 * {@code completed <= acknowledged <= sending <= head}. A request's PSNs follow from its length and those before it,
 * so nothing is kept per request, and a checkpoint has the same size however many are in flight.
 */
final class SendWindow {
    /** Bounds what one loss makes go again, and keeps PSNs in flight far from where their comparison would wrap. */
    static final long MAX_UNACKNOWLEDGED_PSNS = 1024;

    /** The oldest request that has not completed. */
    int completed;

    /** The oldest request with a PSN that is not acknowledged. */
    int acknowledged;

    long acknowledgedFirstPsn;
    long unacknowledgedPsn;

    /** The request that the next packet belongs to. */
    int sending;

    long sendingFirstPsn;
    long nextPsn;

    /** The first PSN that has never been sent. */
    long unsentPsn;

    /** READs and atomics from {@link #acknowledged} up to {@link #sending}. */
    int readsInFlight;

    /** Returns whether a request is one of {@link #readsInFlight} as a whole. An extension counts its own. */
    static boolean countsAsRead(WorkRequest request) {
        return request.opcode.fetches() && !Marks.isInternal(request) && Marks.tagOf(request) == 0;
    }

    /** Starts over with nothing in flight. */
    void start(int index, long psn) {
        completed = acknowledged = index;
        acknowledgedFirstPsn = unacknowledgedPsn = unsentPsn = psn;
        rewind();
    }

    /** Goes back to the first unacknowledged PSN. */
    void rewind() {
        sending = acknowledged;
        sendingFirstPsn = acknowledgedFirstPsn;
        nextPsn = unacknowledgedPsn;
        readsInFlight = 0;
    }

    boolean hasUnacknowledged() {
        return unacknowledgedPsn < unsentPsn;
    }

    /** Returns whether a packet of the request that is being sent has gone before. */
    boolean hasBegunSending() {
        return sendingFirstPsn < unsentPsn;
    }

    boolean hasBegunOldest() {
        return acknowledgedFirstPsn < unsentPsn;
    }

    boolean isFull() {
        return nextPsn - unacknowledgedPsn >= MAX_UNACKNOWLEDGED_PSNS;
    }

    boolean isHalfFull() {
        return nextPsn - unacknowledgedPsn >= MAX_UNACKNOWLEDGED_PSNS / 2;
    }

    /** Returns how many more PSNs may be in flight. */
    int room() {
        return (int) Math.max(0, MAX_UNACKNOWLEDGED_PSNS - (nextPsn - unacknowledgedPsn));
    }

    /** Moves past requests of one packet each that have gone for the first time. Only a lone one may fetch. */
    void onShortRequestsSent(int count, boolean fetches) {
        sending += count;
        sendingFirstPsn = unsentPsn = nextPsn += count;
        readsInFlight += fetches ? 1 : 0;
    }

    /** Moves past the oldest requests, which had one packet each and have completed. */
    void onShortRequestsCompleted(int count) {
        acknowledged = completed += count;
        acknowledgedFirstPsn = unacknowledgedPsn += count;
    }

    /** A READ that is larger than the window goes alone. */
    boolean hasRoomFor(long psns) {
        return nextPsn == unacknowledgedPsn || nextPsn + psns - unacknowledgedPsn <= MAX_UNACKNOWLEDGED_PSNS;
    }

    void checkpoint(ByteBuffer out) {
        out.putInt(completed).putInt(acknowledged).putInt(sending).putInt(readsInFlight);
        out.putLong(acknowledgedFirstPsn).putLong(unacknowledgedPsn);
        out.putLong(sendingFirstPsn).putLong(nextPsn).putLong(unsentPsn);
    }

    /** Loops run from one cursor to the next, so those of a damaged checkpoint are refused. */
    void restore(ByteBuffer in, int head) {
        completed = in.getInt();
        acknowledged = in.getInt();
        sending = in.getInt();
        readsInFlight = in.getInt();
        acknowledgedFirstPsn = in.getLong();
        unacknowledgedPsn = in.getLong();
        sendingFirstPsn = in.getLong();
        nextPsn = in.getLong();
        unsentPsn = in.getLong();
        if (!(isNear(completed, acknowledged)
                && isNear(acknowledged, sending)
                && isNear(sending, head)
                && isNear(acknowledgedFirstPsn, unacknowledgedPsn)
                && isNear(unacknowledgedPsn, nextPsn)
                && isNear(nextPsn, unsentPsn))) {
            throw new IllegalArgumentException("the checkpoint's send cursors are out of order");
        }
    }

    static boolean isNear(int earlierIndex, int laterIndex) {
        return Integer.compareUnsigned(laterIndex - earlierIndex, 1 << 16) <= 0;
    }

    /** The longest message has 2<sup>23</sup> packets. */
    private static boolean isNear(long earlierPsn, long laterPsn) {
        return Long.compareUnsigned(laterPsn - earlierPsn, 1 << 24) <= 0;
    }
}

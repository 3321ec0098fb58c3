package io.hotverbs.transport;

import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.Syndrome;
import java.nio.ByteBuffer;

/**
 * An entry in the responder's queue: the answer to a request that a bare ACK cannot answer. It is remembered after it
 * has been sent, in case the request comes again. Extensions add kinds of their own.
 */
public abstract class Response {
    /** The most that an entry takes in a checkpoint. */
    static final int CHECKPOINT_BYTES = 64;

    private long firstPsn;
    private long endPsn;
    private long nextPsn;
    private int msn;

    /** Whether all of it has been sent at least once, so that the requester may have finished with it. */
    private boolean answered;

    protected Response() {}

    /** Returns the number that tells this class in a checkpoint. 0 and 1 are the transport's. */
    protected abstract int kind();

    /** Sends the packet with this PSN, which is the entry's packet number {@code index}. If it is idle, those behind it wait. */
    protected abstract Step send(ReliableConnection connection, long psn, long index);

    /** Returns whether {@code duplicate} asks for this entry again from packet number {@code index}, and gets ready if so. */
    protected boolean repeatFor(ReliableConnection connection, Packet duplicate, long index) {
        return false;
    }

    protected boolean countsAgainstReadLimit() {
        return true;
    }

    /** Returns whether it reads memory as it is sent. */
    protected boolean isRead() {
        return false;
    }

    /** Returns whether a READ directly behind it must wait, because it has not finished writing. */
    protected boolean isWriting() {
        return false;
    }

    /** Returns how many of its packets may go in one step, with nothing else let in between. */
    protected int packetsPerStep() {
        return 1;
    }

    /** Learns that it has left the queue, and may be used again. */
    protected void onForgotten() {}

    /** Writes the subclass's state. An extension accounts for what goes past 32 bytes. */
    protected abstract void checkpointBody(ByteBuffer out);

    /** Reads what {@link #checkpointBody} wrote. */
    protected abstract void restoreBody(ByteBuffer in);

    /** Returns a response packet with a positive AETH. */
    final Packet newPacket(ReliableConnection connection, PacketType type, long psn) {
        Packet packet = connection.newPacket(type, psn);
        packet.syndrome = connection.credits.ackSyndrome();
        packet.msn = msn;
        return packet;
    }

    /** The key was revoked after the request was accepted. This may be a stale duplicate, so the responder stays up. */
    protected final Step refuse(ReliableConnection connection, long psn) {
        Packet nak = newPacket(connection, PacketType.ACKNOWLEDGE, psn);
        nak.syndrome = Syndrome.ACCESS_ERROR;
        Step step = connection.sendHeaders(nak);
        if (step == Step.SENT) {
            giveUp();
        }
        return step;
    }

    public final long firstPsn() {
        return firstPsn;
    }

    public final long endPsn() {
        return endPsn;
    }

    protected final int msn() {
        return msn;
    }

    final long nextPsn() {
        return nextPsn;
    }

    final boolean covers(long psn) {
        return psn >= firstPsn && psn < endPsn;
    }

    final void rewind(long psn) {
        nextPsn = psn;
    }

    /** Passes over PSNs that the packet which is being sent takes besides its own. */
    final void skip(int psns) {
        nextPsn += psns;
    }

    final void open(long psn, long psns, int messageNumber) {
        firstPsn = nextPsn = psn;
        endPsn = psn + psns;
        msn = messageNumber;
        answered = false;
    }

    final boolean isPending() {
        return nextPsn < endPsn;
    }

    final boolean isAnswered() {
        return answered;
    }

    final Step sendNext(ReliableConnection connection) {
        Step step = sendAndAdvance(connection);
        int left = step == Step.SENT ? packetsPerStep() - 1 : 0;
        while (left > 0 && isPending() && sendAndAdvance(connection) == Step.SENT) {
            left--;
        }
        answered |= !isPending();
        return step;
    }

    private Step sendAndAdvance(ReliableConnection connection) {
        Step step = send(connection, nextPsn, nextPsn - firstPsn);
        if (step == Step.SENT && nextPsn < endPsn) {
            nextPsn++;
        }
        return step;
    }

    /** Sends nothing more, unless it is asked for again. */
    final void giveUp() {
        nextPsn = endPsn;
        answered = true;
    }

    final boolean rewindFor(ReliableConnection connection, Packet duplicate, long psn) {
        boolean matches = covers(psn) && repeatFor(connection, duplicate, psn - firstPsn);
        if (matches) {
            nextPsn = psn;
        }
        return matches;
    }

    final void checkpoint(ByteBuffer out) {
        out.putLong(firstPsn).putLong(endPsn).putLong(nextPsn).putInt(msn).put((byte) (answered ? 1 : 0));
        checkpointBody(out);
    }

    final void restore(ByteBuffer in) {
        firstPsn = in.getLong();
        endPsn = in.getLong();
        nextPsn = in.getLong();
        msn = in.getInt();
        answered = in.get() != 0;
        restoreBody(in);
    }
}

package io.hotverbs.transport;

import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.Syndrome;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What the responder has accepted and what it owes for that. Entries go out before any ACK or NAK, because the
 * requester takes an answer that passes a READ or atomic for the loss of its response.
 */
public final class ResponseQueue {
    private static final int NO_NAK = 0;

    private final ReliableConnection connection;
    private final ResponseHistory history;

    private long expectedPsn;
    private int msn;
    private boolean entriesPending;
    private int nakOwed = NO_NAK;

    /** Whether the expected PSN has had its NAK. Packets after it are then dropped in silence. */
    private boolean nakRaised;

    /** Whether an ACK is owed that the requester did not ask for. */
    private boolean ackAtNextTick;

    /** Whether an ACK is owed that it did ask for. */
    private boolean ackInNextRound;

    private boolean ackDue;

    /** How many messages in a row have asked for an ACK. One that ends such a run may be a trial of {@link AckRequests}. */
    private long messagesThatAsked;

    ResponseQueue(ReliableConnection connection) {
        this.connection = connection;
        this.history = new ResponseHistory(connection.transport.dialect.rememberedResponses());
    }

    void start(long firstPsn) {
        dropOwed();
        history.clear();
        expectedPsn = firstPsn;
        msn = 0;
        nakRaised = false;
    }

    /** Sends nothing more, unless it is asked for again. */
    void dropOwed() {
        history.giveUp();
        entriesPending = ackAtNextTick = ackInNextRound = ackDue = false;
        nakOwed = NO_NAK;
    }

    public long expectedPsn() {
        return expectedPsn;
    }

    public int msn() {
        return msn;
    }

    boolean hasRoom(boolean forRead) {
        return history.hasRoom()
                && (!forRead || history.hasFewerUnansweredReadsThan(connection.settings.peerReadLimit()));
    }

    /** {@code messages} is how many end in these PSNs. */
    void onDataAccepted(long psns, int messages, boolean ackRequested) {
        accept(psns, messages);
        boolean mayBeTrial = messages > 0 && messagesThatAsked > 1 && !connection.isLossless();
        if (messages > 0) {
            messagesThatAsked = ackRequested ? messagesThatAsked + 1 : 0;
        }
        if (ackRequested || mayBeTrial) {
            oweAck();
        } else if (messages > 0 && !ackAtNextTick) {
            ackAtNextTick = true;
            connection.transport.scheduler.deferAckUntilTick(connection);
        }
    }

    void addRead(Packet request) {
        ReadResponse read = history.newRead();
        read.describe(request);
        add(read, connection.settings.packets(request.messageLength));
    }

    void addAtomic(long originalValue, boolean isInternal) {
        AtomicResponse atomic = history.newAtomic();
        atomic.save(originalValue, isInternal);
        add(atomic, 1);
    }

    /** Accepts the request with the expected PSN, and queues its answer in order with the others. */
    public void add(Response entry, long psns) {
        long psn = expectedPsn;
        accept(psns, 1);
        entry.open(psn, psns, msn);
        history.add(entry);
        entriesPending = true;
        connection.wake();
    }

    private void accept(long psns, int messages) {
        expectedPsn += psns;
        msn += messages;
        nakRaised = false;
        // An unsent sequence NAK stays: the packets that came early were dropped, and must come again all the same.
        if (Syndrome.isRnrNak(nakOwed)) {
            nakOwed = Syndrome.SEQUENCE_ERROR;
        }
    }

    void repeat(Packet duplicate, long psn) {
        if (history.rewindFor(connection, duplicate, psn)) {
            entriesPending = true;
            connection.wake();
        }
    }

    /** Returns the remembered answer that a PSN belongs to. */
    public @Nullable Response find(long psn) {
        return history.find(psn);
    }

    /** Sends a remembered answer again, from this PSN on. */
    public void repeat(Response entry, long psn) {
        entry.rewind(psn);
        entriesPending = true;
        connection.wake();
    }

    /** Expects a PSN of a remembered answer again, and forgets the answers after that one. */
    public void retreatTo(long psn) {
        msn = history.cutAfter(psn).msn() - 1;
        expectedPsn = psn;
    }

    /** Takes back a {@link #retreatTo}, because the request has come again. */
    public void reinstate() {
        expectedPsn = history.newest().endPsn();
        msn = history.newest().msn();
        nakOwed = NO_NAK;
        nakRaised = false;
    }

    void onGap() {
        if (!nakRaised) {
            refuse(Syndrome.SEQUENCE_ERROR);
        }
    }

    boolean hasRaisedNak() {
        return nakRaised;
    }

    /** Takes back a NAK that has not gone yet, since the packets that came early have been kept. */
    void onGapFilled(boolean acknowledges) {
        nakOwed = NO_NAK;
        if (acknowledges) {
            oweAck();
        } else {
            ackAtNextTick = ackInNextRound = ackDue = false;
        }
    }

    /** Owes a NAK for the expected PSN. */
    void refuse(int syndrome) {
        nakOwed = syndrome;
        nakRaised = true;
        connection.wake();
    }

    void oweAck() {
        if (!ackInNextRound) {
            ackInNextRound = true;
            connection.transport.scheduler.deferAck(connection);
        }
    }

    void releaseAck() {
        if (ackInNextRound || ackAtNextTick) {
            ackInNextRound = ackAtNextTick = false;
            ackDue = true;
            connection.wake();
        }
    }

    /** Sends what is owed without waiting for a turn, as far as the link and a bounded effort allow. */
    void sendOwedNow() {
        ackDue |= ackInNextRound || ackAtNextTick;
        int packets = 0;
        while (packets < TurnQueue.PACKETS_PER_TURN && sendOne() == Step.SENT) {
            packets++;
        }
    }

    /** Returns whether {@link #sendOne} may have something to send. */
    boolean owesAnything() {
        return entriesPending || ackDue || nakOwed != NO_NAK;
    }

    Step sendOne() {
        long answeredPsn = expectedPsn - 1;
        if (entriesPending) {
            Response entry = history.oldestPending();
            entriesPending = entry != null;
            if (entry != null) {
                Step step = history.isReadBehindWrite(entry) ? Step.IDLE : entry.sendNext(connection);
                if (step != Step.IDLE) {
                    return step;
                }
                // The entry may wait for long, so an ACK goes ahead of it, and covers only the PSNs before it.
                answeredPsn = Math.min(answeredPsn, entry.nextPsn() - 1);
            }
        }
        Step step = Step.IDLE;
        if (nakOwed != NO_NAK) {
            step = acknowledge(nakOwed, expectedPsn);
            nakOwed = step == Step.SENT ? NO_NAK : nakOwed;
        } else if (ackDue) {
            step = acknowledge(connection.credits.ackSyndrome(), answeredPsn);
            ackDue = step != Step.SENT;
        }
        return step;
    }

    private Step acknowledge(int syndrome, long psn) {
        Packet packet = connection.newPacket(PacketType.ACKNOWLEDGE, psn);
        packet.syndrome = syndrome;
        packet.msn = msn;
        return connection.sendHeaders(packet);
    }

    void checkpoint(ByteBuffer out) {
        out.putLong(expectedPsn).putInt(msn).put((byte) nakOwed);
        out.put((byte) (nakRaised ? 1 : 0)).put((byte) (ackAtNextTick || ackInNextRound || ackDue ? 1 : 0));
        history.checkpoint(out);
    }

    void restore(ByteBuffer in) {
        expectedPsn = in.getLong();
        msn = in.getInt();
        nakOwed = in.get();
        nakRaised = in.get() != 0;
        ackDue = in.get() != 0;
        history.restore(in, connection.extension);
        entriesPending = true;
    }
}

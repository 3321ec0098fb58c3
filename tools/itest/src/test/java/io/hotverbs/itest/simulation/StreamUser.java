package io.hotverbs.itest.simulation;

import io.hotverbs.channel.protocol.ByteStream;

/** The application at one end of a stream. It writes and reads at once, and then ends the stream in its own way. */
final class StreamUser {
    /** What it does when it has written all. */
    enum Ending {
        /** Half closes, reads to the end, and closes. */
        HALF_CLOSE,

        /** Reads to the end and closes, so the peer must end first. */
        CLOSE_LAST,

        /** Closes, whatever is still to come. */
        CLOSE,
        RESET,

        /** Closes, and resets without waiting for the close. */
        CLOSE_AND_RESET
    }

    final StreamEnd end;
    final Transfer outgoing;
    final StreamReader reader;

    boolean hasClosed;
    boolean hasReset;

    /** Whether it has closed or reset before its reader was done, and so is owed no more bytes. */
    boolean hasLeftEarly;

    /** Whether the protocol has undertaken to tell the peer of the reset. */
    boolean announcesReset;

    private final ByteStream bytes;
    private final StreamWriter writer;
    private final Ending ending;
    private final Dice dice;

    StreamUser(
            StreamEnd end,
            Ending ending,
            Transfer outgoing,
            Transfer incoming,
            Agenda agenda,
            Dice dice,
            Coverage coverage) {
        this.end = end;
        this.bytes = end.bytes;
        this.ending = ending;
        this.outgoing = outgoing;
        this.dice = dice;
        writer = new StreamWriter(end, outgoing, dice, coverage);
        reader = new StreamReader(end, incoming, agenda, dice, coverage);
    }

    boolean isOpen() {
        return !hasClosed && !hasReset;
    }

    void takeTurn(StreamUser peer) {
        if (!end.isEstablished) {
            return;
        }
        if (isOpen() && dice.percent(70)) {
            writer.takeTurn(peer.isOpen());
        }
        if (isOpen() && dice.percent(70)) {
            reader.takeTurn();
        }
        if (writer.isDone() && !hasReset && dice.percent(50)) {
            goOnEnding();
        }
    }

    private void goOnEnding() {
        if (ending == Ending.RESET || (ending == Ending.CLOSE_AND_RESET && hasClosed)) {
            reset();
        } else if (ending == Ending.HALF_CLOSE && !outgoing.isFinished) {
            outgoing.isFinished = true;
            bytes.shutdownOutput();
            end.flush();
        } else if (!hasClosed && (ending == Ending.CLOSE || ending == Ending.CLOSE_AND_RESET || reader.isDone())) {
            hasLeftEarly = !reader.isDone();
            hasClosed = outgoing.isFinished = true;
            bytes.close();
            end.flush();
        }
    }

    private void reset() {
        hasLeftEarly |= !reader.isDone();
        hasReset = true;
        if (!end.hasEnded && dice.percent(50)) {
            bytes.dropUnsent();
        }
        announcesReset = !end.hasEnded && bytes.reset();
        if (announcesReset) {
            end.flush();
        } else {
            end.finish();
        }
    }

    boolean isDone() {
        return end.hasEnded && (!isOpen() || !end.isEstablished);
    }

    @Override
    public String toString() {
        return "%s, %s, %s: %s".formatted(end, ending, isOpen() ? "open" : "not open", outgoing);
    }
}

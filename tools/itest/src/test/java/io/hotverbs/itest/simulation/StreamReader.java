package io.hotverbs.itest.simulation;

import io.hotverbs.channel.protocol.ByteStream;
import java.nio.ByteBuffer;

/** Reads a {@link Transfer} in random pieces and at its own pace, as the channel's {@code StreamChannel} does. */
final class StreamReader {
    boolean sawEndOfStream;

    private final StreamEnd end;
    private final ByteStream bytes;
    private final Transfer transfer;
    private final Agenda agenda;
    private final Dice dice;
    private final Coverage coverage;
    private final int napPercentage;
    private final int longestRead;
    private boolean isNapping;

    StreamReader(StreamEnd end, Transfer transfer, Agenda agenda, Dice dice, Coverage coverage) {
        this.end = end;
        this.bytes = end.bytes;
        this.transfer = transfer;
        this.agenda = agenda;
        this.dice = dice;
        this.coverage = coverage;
        napPercentage = dice.oneOf(0, 0, 3, 20);
        longestRead = dice.oneOf(1 + transfer.length / 20, 700_000);
    }

    void takeTurn() {
        if (isNapping || isDone()) {
            return;
        }
        for (int reads = dice.between(1, 4); reads > 0 && bytes.unread() > 0; reads--) {
            read(dice.between(1, dice.oneOf(1, 300, 5_000, longestRead, longestRead)));
        }
        if (bytes.unread() == 0 && bytes.hasPeerFinished()) {
            transfer.onEndOfStream(end);
            sawEndOfStream = true;
            coverage.count(ChannelEvent.END_OF_STREAM);
        } else if (dice.percent(napPercentage)) {
            isNapping = true;
            agenda.after(dice.between(1, 2 * Weather.TIMEOUT_NS), () -> isNapping = false);
        }
    }

    private void read(int most) {
        // One byte more than has arrived shows a take that goes too far.
        ByteBuffer target = ByteBuffer.allocate((int) Math.min(most, bytes.unread() + 1));
        transfer.onRead(target.array(), bytes.take(target), end);
        coverage.countIf(bytes.isOutputShut(), ChannelEvent.READ_AFTER_HALF_CLOSE);
        coverage.countIf(end.hasEnded, ChannelEvent.READ_AFTER_LAST_CONNECTION);
        if (bytes.isHeldUp()) {
            end.flush();
        }
    }

    /** Returns whether it has seen the end of the stream, or would get an exception if it went on. */
    boolean isDone() {
        return sawEndOfStream || (end.hasEnded && bytes.unread() == 0 && !bytes.hasPeerFinished());
    }
}

package io.hotverbs.itest.simulation;

import static io.hotverbs.itest.simulation.StreamEnd.CHUNK_BYTES;

import io.hotverbs.channel.protocol.ByteStream;
import java.nio.ByteBuffer;

/** Writes a {@link Transfer} in random pieces, as the channel's {@code StreamChannel} does. */
final class StreamWriter {
    /** Somewhat more than a connection's send queue holds. */
    private static final int LONGEST_SPURT = 40;

    private final StreamEnd end;
    private final ByteStream bytes;
    private final Transfer transfer;
    private final Dice dice;
    private final Coverage coverage;
    private final int lockstepPercentage;

    /** Writes are multiples of this. Only whole pages go by TID RDMA, and only large writes make whole chunks while a ring grows. */
    private final int unitBytes;

    /** What is left of the present write. */
    private ByteBuffer source = ByteBuffer.allocate(0);

    /** Whether it waits until all is read, as for a reply. A later write would hide that an earlier one is stuck. */
    private boolean awaitsReader;

    StreamWriter(StreamEnd end, Transfer transfer, Dice dice, Coverage coverage) {
        this.end = end;
        this.bytes = end.bytes;
        this.transfer = transfer;
        this.dice = dice;
        this.coverage = coverage;
        lockstepPercentage = dice.oneOf(0, 0, 20, 100);
        unitBytes = transfer.length > 4 * CHUNK_BYTES && dice.percent(60)
                ? CHUNK_BYTES
                : dice.oneOf(1, 1, 1, 1, Scale.PAGE_BYTES);
    }

    /** Does some short writes and one of any size. {@code isPeerReading} is false once waiting for the reader is in vain. */
    void takeTurn(boolean isPeerReading) {
        awaitsReader &= isPeerReading && transfer.read < transfer.written;
        boolean isBlocked = source.hasRemaining() && bytes.room() == 0;
        if (awaitsReader || isBlocked || !canWrite() || transfer.written == transfer.length) {
            return;
        }
        int shortWrites = dice.percent(30) ? dice.between(1, LONGEST_SPURT) : 0;
        while (shortWrites > 0 && write(dice.between(1, 64))) {
            shortWrites--;
        }
        if (shortWrites > 0) {
            return;
        }
        int anySize = dice.percent(10) ? CHUNK_BYTES : dice.between(1, dice.oneOf(1, 300, 5_000, 70_000, 700_000));
        awaitsReader = write(anySize) && dice.percent(lockstepPercentage);
    }

    /** Goes on with the present write, or else begins one of this size. Returns whether that is complete. */
    private boolean write(int size) {
        if (!source.hasRemaining()) {
            int rounded = Math.ceilDiv(size, unitBytes) * unitBytes;
            source = transfer.next(Math.min(rounded, transfer.length - transfer.written));
        }
        while (source.hasRemaining() && canWrite()) {
            end.drive(() -> {
                bytes.makeRoom(source.remaining());
                transfer.written += bytes.put(source);
                bytes.flush();
            });
            if (source.hasRemaining() && bytes.room() == 0) {
                coverage.count(ChannelEvent.WRITER_BLOCKED);
                break;
            }
        }
        return !source.hasRemaining();
    }

    private boolean canWrite() {
        return !end.hasEnded && !bytes.isOutputShut() && !bytes.hasPeerClosed();
    }

    /** Returns whether it has written all, or would get an exception if it went on. */
    boolean isDone() {
        return (transfer.written == transfer.length && !awaitsReader) || end.hasEnded || bytes.hasPeerClosed();
    }
}

package io.hotverbs.traffic.demo;

import io.hotverbs.traffic.file.Source;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.SplittableRandom;

/** Random bytes in which no two buffers are alike, until a size or a time is reached. */
final class GeneratedSource implements Source {
    private final Duration duration;

    private final byte[] noise = new byte[2 * PacedStream.PIECE_BYTES];
    private final SplittableRandom random = new SplittableRandom();
    private final long size;
    private long position;
    private long startNs;

    GeneratedSource(long size, Duration duration) {
        this.duration = duration;
        this.size = size;
        random.nextBytes(noise);
    }

    @Override
    public boolean fill(ByteBuffer buffer) {
        if (position == 0) {
            startNs = System.nanoTime();
        } else if (fraction() == 1) {
            return false;
        }
        int length = (int) Math.min(buffer.remaining(), size - position);
        int start = random.nextInt(PacedStream.PIECE_BYTES);
        ByteBuffer.wrap(noise).putLong(start, position);
        buffer.put(noise, start, length);
        position += length;
        return true;
    }

    @Override
    public double fraction() {
        if (size != UNKNOWN_SIZE || position == 0) {
            return (double) position / size;
        }
        return Math.min(1, (double) (System.nanoTime() - startNs) / duration.toNanos());
    }

    @Override
    public long size() {
        return size;
    }
}

package io.hotverbs.console.server;

import io.hotverbs.console.protocol.Frame;
import io.hotverbs.console.protocol.FrameChannel;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends frames on a thread of its own. A command may lend its output to any thread of the process, and a client may stop reading. So no
 * other thread waits for the socket, and none waits long for room.
 */
final class Outbox {
    private static final int MOST_BYTES = 4 << 20;
    private static final int FRAME_OVERHEAD_BYTES = 100;
    private static final int MOST_CHUNK_BYTES = 16 << 10;
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(2);

    private final FrameChannel channel;
    private final ArrayDeque<Frame> frames = new ArrayDeque<>();
    private int bytes;
    private boolean isClosed;

    Outbox(FrameChannel channel) {
        this.channel = channel;
    }

    /** Drops a client that has left this full for too long. An interrupt stays set. */
    synchronized void add(Frame frame) {
        long untilNs = System.nanoTime() + PATIENCE.toNanos();
        boolean interrupted = false;
        while (bytes > MOST_BYTES && !isClosed) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, untilNs - System.nanoTime());
            } catch (InterruptedException _) {
                interrupted = true;
            }
            if (System.nanoTime() - untilNs >= 0) {
                close();
            }
        }
        if (!isClosed) {
            frames.add(frame);
            bytes += weightOf(frame);
            notifyAll();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static int weightOf(Frame frame) {
        return frame.bytes().length + FRAME_OVERHEAD_BYTES;
    }

    /** Returns a stream that is sent when it is flushed. Closing it does no more than that. */
    OutputStream streamOf(Frame.Type type) {
        return new BufferedOutputStream(new OutputStream() {
            @Override
            public void write(int one) {
                add(Frame.of(type, new byte[] {(byte) one}));
            }

            @Override
            public void write(byte[] all, int offset, int length) {
                for (int done = 0; done < length; done += MOST_CHUNK_BYTES) {
                    int end = Math.min(length, done + MOST_CHUNK_BYTES);
                    add(Frame.of(type, Arrays.copyOfRange(all, offset + done, offset + end)));
                }
            }
        });
    }

    /** Returns when it is closed. */
    void sendAll() {
        try {
            for (Frame frame = take(); frame != null; frame = take()) {
                channel.send(frame);
            }
        } catch (IOException | InterruptedException gone) {
            close();
        }
    }

    private synchronized @Nullable Frame take() throws InterruptedException {
        long untilNs = System.nanoTime() + LONGEST_SILENCE.toNanos();
        while (frames.isEmpty() && !isClosed) {
            if (System.nanoTime() - untilNs >= 0) {
                return Frame.of(Frame.Type.ALIVE);
            }
            TimeUnit.NANOSECONDS.timedWait(this, untilNs - System.nanoTime());
        }
        Frame frame = frames.poll();
        bytes -= frame == null ? 0 : weightOf(frame);
        notifyAll();
        return frame;
    }

    synchronized void close() {
        isClosed = true;
        frames.clear();
        notifyAll();
        channel.close();
    }
}

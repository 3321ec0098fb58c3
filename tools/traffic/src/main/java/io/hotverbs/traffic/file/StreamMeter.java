package io.hotverbs.traffic.file;

import io.hotverbs.traffic.Progress;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Counts and hashes the bytes of a stream, and reports its progress. Only one thread may count. */
public final class StreamMeter {

    private static final long PROGRESS_INTERVAL_NS = 100_000_000;

    private final @Nullable Progress progress;
    private final MessageDigest digest;
    private final AtomicLong bytes = new AtomicLong();
    private final long startNs = System.nanoTime();
    private long nextProgressNs = startNs;

    public StreamMeter(@Nullable Progress progress) {
        this.progress = progress;
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError("every JDK has SHA-256", impossible);
        }
    }

    /** Consumes a piece, with which the stream has come to {@code fraction} of its way. */
    public void count(ByteBuffer piece, double fraction) {
        bytes.addAndGet(piece.remaining());
        digest.update(piece);
        long nowNs = System.nanoTime();
        if (progress != null && nowNs - nextProgressNs >= 0) {
            progress.onProgress(fraction, bytes(), elapsed());
            nextProgressNs = nowNs + PROGRESS_INTERVAL_NS;
        }
    }

    public long bytes() {
        return bytes.get();
    }

    public Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNs);
    }

    /** Returns the SHA-256 of the whole stream in hexadecimal. It can be called only once. */
    public String finishHash() {
        return HexFormat.of().formatHex(digest.digest());
    }
}

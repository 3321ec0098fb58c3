package io.hotverbs.nio.socket;

import io.hotverbs.nio.way.Detour;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The way that a connection's bytes go. One thread at a time reads, and one writes. */
interface Flow {
    /** Is passed as a timeout in non-blocking mode. */
    long NO_WAIT = 0;

    long FOREVER = Long.MAX_VALUE;

    /** Any other timeout than those two comes from a {@code Socket}'s stream, with one buffer that has an array. */
    long read(ByteBuffer[] targets, int offset, int length, long timeoutNs) throws IOException;

    long write(ByteBuffer[] sources, int offset, int length, boolean blocks) throws IOException;

    int available() throws IOException;

    void shutdownInput() throws IOException;

    void shutdownOutput() throws IOException;

    /** Ends the calls that are blocked. */
    void close(boolean mayLinger) throws IOException;

    /** Returns null while the bytes go by TCP. */
    default @Nullable Detour detour() {
        return null;
    }

    static long remaining(ByteBuffer[] buffers, int offset, int length) {
        long bytes = 0;
        for (int i = offset; i < offset + length; i++) {
            bytes += buffers[i].remaining();
        }
        return bytes;
    }
}

package io.hotverbs.wire.pcap;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A capture file, read in pieces whose lengths come from the file, and so may be anything. */
final class Bytes {

    ByteOrder order = ByteOrder.BIG_ENDIAN;

    private final BufferedInputStream in;

    Bytes(BufferedInputStream in) {
        this.in = in;
    }

    boolean hasEnded() throws IOException {
        in.mark(1);
        boolean ended = in.read() < 0;
        in.reset();
        return ended;
    }

    ByteBuffer take(int length) throws IOException {
        if (length < 0 || length > CaptureReader.MAX_RECORD_BYTES) {
            throw new IOException("it has a record of " + Integer.toUnsignedString(length) + " bytes, and the limit is "
                    + CaptureReader.MAX_RECORD_BYTES);
        }
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException("it ends in mid-record");
        }
        return ByteBuffer.wrap(bytes).order(order);
    }
}

package io.hotverbs.wire.pcap;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The classic format. */
final class PcapRecords implements CaptureReader {

    static final int MICROSECONDS = 0xa1b2c3d4;
    private static final int NANOSECONDS = 0xa1b23c4d;

    private final Bytes file;
    private final int linkType;
    private final long tickNs;

    PcapRecords(Bytes file, int bigEndianMagic) throws IOException {
        this.file = file;
        file.order = isMagic(bigEndianMagic) ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        ByteBuffer header = file.take(24);
        tickNs = header.getInt(0) == NANOSECONDS ? 1 : 1000;
        // The upper half tells of frame checksums.
        linkType = header.getInt(20) & 0xffff;
    }

    static boolean isMagic(int word) {
        return word == MICROSECONDS || word == NANOSECONDS;
    }

    @Override
    public @Nullable CapturedFrame next() throws IOException {
        if (file.hasEnded()) {
            return null;
        }
        ByteBuffer header = file.take(16);
        long timeNs = Integer.toUnsignedLong(header.getInt()) * 1_000_000_000 + header.getInt() * tickNs;
        return new CapturedFrame(timeNs, linkType, file.take(header.getInt()).slice());
    }
}

package io.hotverbs.wire.pcap;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a capture file, one frame at a time. */
public sealed interface CaptureReader permits PcapRecords, PcapngBlocks {

    /** No record or block may be larger. */
    int MAX_RECORD_BYTES = 16 << 20;

    /** Reads pcap or pcapng, in either byte order, and gzipped too, as Wireshark can save them. */
    static CaptureReader of(InputStream file) throws IOException {
        var in = new BufferedInputStream(file);
        if (peekMagic(in) >>> 16 == 0x1f8b) {
            in = new BufferedInputStream(new GZIPInputStream(in));
        }
        int magic = peekMagic(in);
        if (magic == PcapngBlocks.SECTION) {
            return new PcapngBlocks(new Bytes(in));
        }
        if (PcapRecords.isMagic(magic) || PcapRecords.isMagic(Integer.reverseBytes(magic))) {
            return new PcapRecords(new Bytes(in), magic);
        }
        throw new IOException("it is neither pcap nor pcapng");
    }

    private static int peekMagic(InputStream in) throws IOException {
        in.mark(Integer.BYTES);
        byte[] start = Arrays.copyOf(in.readNBytes(Integer.BYTES), Integer.BYTES);
        in.reset();
        return ByteBuffer.wrap(start).getInt();
    }

    /**
     * Returns null at the end.
     *
     * @throws EOFException if the file ends in mid-record
     */
    @Nullable
    CapturedFrame next() throws IOException;
}

package io.hotverbs.wire.opa;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The TID entries that describe a segment's buffer to its sender. Each names a pair of the adapter's expected entries. */
public final class TidList {

    public static final int PAGE_BYTES = 4096;
    public static final int MAX_ENTRIES = 64;
    public static final int CHECKPOINT_BYTES = 1 + MAX_ENTRIES * Integer.BYTES;

    // Which of a pair's two expected entries make up the buffer. With neither, a packet is eager.
    public static final int EVEN = 1;
    public static final int ODD = 2;
    public static final int BOTH = 3;

    private static final ValueLayout.OfInt ENTRY = JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final int[] entries = new int[MAX_ENTRIES];
    private int size;

    public TidList() {}

    public void clear() {
        size = 0;
    }

    public void add(int pair, int control, int pages) {
        entries[size++] = (pair << 22) | (control << 20) | pages;
    }

    public int size() {
        return size;
    }

    public int entry(int index) {
        return entries[index];
    }

    public int pair(int index) {
        return entries[index] >>> 22;
    }

    public int bytes(int index) {
        return (entries[index] & 0x7ff) * PAGE_BYTES;
    }

    /** Points a data packet at the place that is {@code position} bytes into the segment. */
    public void aim(TidPacket packet, int position) {
        int index = 0;
        while (position >= bytes(index)) {
            position -= bytes(index++);
        }
        packet.tidPair = pair(index);
        packet.tidControl = (entries[index] >>> 20) & BOTH;
        packet.tidOffset = position;
    }

    public int payloadBytes() {
        return size * Integer.BYTES;
    }

    public void encode(MemorySegment buffer, long at) {
        MemorySegment.copy(entries, 0, buffer, ENTRY, at, size);
    }

    /**
     * Reads a packet's payload, and returns whether it is a list by which a segment can be sent: no entry is empty,
     * together they cover it, and none ends in the middle of a packet.
     */
    public boolean decode(MemorySegment buffer, long at, int payloadBytes, long segmentBytes, int mtu) {
        if (payloadBytes % Integer.BYTES != 0 || payloadBytes > MAX_ENTRIES * Integer.BYTES) {
            return false;
        }
        size = payloadBytes / Integer.BYTES;
        MemorySegment.copy(buffer, ENTRY, at, entries, 0, size);
        long covered = 0;
        for (int index = 0; index < size; index++) {
            if (bytes(index) == 0 || (covered < segmentBytes && covered % mtu != 0)) {
                return false;
            }
            covered += bytes(index);
        }
        return covered >= segmentBytes;
    }

    public void copyFrom(TidList other) {
        size = other.size;
        System.arraycopy(other.entries, 0, entries, 0, size);
    }

    public void checkpoint(ByteBuffer out) {
        out.put((byte) size);
        for (int index = 0; index < size; index++) {
            out.putInt(entries[index]);
        }
    }

    public void restore(ByteBuffer in) {
        size = in.get();
        for (int index = 0; index < size; index++) {
            entries[index] = in.getInt();
        }
    }
}

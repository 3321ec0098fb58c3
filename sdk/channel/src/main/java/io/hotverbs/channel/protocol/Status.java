package io.hotverbs.channel.protocol;

import io.hotverbs.verbs.RemoteRegion;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a side tells the other when data does not carry it. It has only totals, so the newest makes up for any that were lost.
 *
 * @param sent how many bytes it has put into the other's ring
 * @param received how many it has got
 * @param read how many of those its application has taken, which frees their room
 * @param rings null in the first version
 */
record Status(
        long sent,
        long received,
        long read,
        int flags,
        @Nullable Rings rings) {
    static final int BYTES = 48;
    static final int FIRST_VERSIONS_BYTES = 32;

    /** Its serial number on the connection. Release 0.1.0 leaves 0 there. */
    static final int SERIAL_AT = 28;

    /** It will send no more. */
    static final int FINISHED = 1;

    /** Nor will it read any more. */
    static final int CLOSED = 2;

    static final int SAW_CLOSE = 4;

    /** It has broken the stream off, and waits for no answer. */
    static final int RESET = 8;

    /**
     * How the two sides' rings grow.
     *
     * @param wantedBytes the size that it would like the other's ring to have
     * @param usedBytes the size of the other's ring that it writes to
     * @param own its newest ring, which the other is to write to from now on
     */
    record Rings(int wantedBytes, int usedBytes, RemoteRegion own) {}

    static Status readFrom(ByteBuffer in) {
        return new Status(
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getInt(),
                in.position(FIRST_VERSIONS_BYTES).hasRemaining() ? readRings(in) : null);
    }

    private static Rings readRings(ByteBuffer in) {
        long address = in.getLong();
        int key = in.getInt();
        var own = new RemoteRegion(address, Ring.ofLog2(in.get()), key);
        return new Rings(Ring.ofLog2(in.get()), Ring.ofLog2(in.get()), own);
    }

    /** Returns its length. */
    int writeTo(ByteBuffer out, int serial) {
        out.putLong(sent).putLong(received).putLong(read).putInt(flags).putInt(serial);
        if (rings == null) {
            return FIRST_VERSIONS_BYTES;
        }
        out.putLong(rings.own.address()).putInt(rings.own.key()).put(Ring.log2(rings.own.length()));
        out.put(Ring.log2(rings.wantedBytes)).put(Ring.log2(rings.usedBytes));
        return BYTES;
    }
}

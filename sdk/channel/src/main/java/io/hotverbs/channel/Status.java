package io.hotverbs.channel;

import java.nio.ByteBuffer;

/**
 * What each side tells the other, again and again. It has only totals, so the newest makes up for any that were lost.
 *
 * @param sent how many bytes it has put into the other's ring
 * @param received how many it has got
 * @param read how many of those its application has taken, which frees their room
 */
record Status(long sent, long received, long read, int flags) {
    static final Status NONE = new Status(0, 0, 0, 0);
    static final int BYTES = 32;

    /** It will send no more. */
    static final int FINISHED = 1;

    /** Nor will it read any more. */
    static final int CLOSED = 2;

    static final int SAW_CLOSE = 4;

    static Status readFrom(ByteBuffer in) {
        return new Status(in.getLong(), in.getLong(), in.getLong(), in.getInt());
    }

    void writeTo(ByteBuffer out) {
        out.putLong(sent).putLong(received).putLong(read).putInt(flags);
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }
}

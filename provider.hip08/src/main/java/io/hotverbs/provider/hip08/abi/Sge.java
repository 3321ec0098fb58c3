package io.hotverbs.provider.hip08.abi;

import io.hotverbs.verbs.spi.BufferList;

/** A scatter/gather entry, the same in every queue. */
public final class Sge {

    public static final int BYTES = 16;

    public static final Field LENGTH = new Field("length", 31, 0);
    public static final Field LOCAL_KEY = new Field("lkey", 63, 32);
    public static final Field ADDRESS = new Field("address", 127, 64);

    /** The first word of the entry that ends a receive: this length, and no key. */
    private static final long TERMINATOR = LENGTH.pack(0x8000_0000L);

    private Sge() {}

    public static void write(Ring ring, int at, BufferList buffers, int entry) {
        ring.setWord(at, LENGTH, LENGTH.pack(buffers.length(entry)) | LOCAL_KEY.pack(buffers.key(entry)));
        ring.setWord(at, ADDRESS, buffers.address(entry));
    }

    public static void read(Ring ring, int at, BufferList into) {
        long first = ring.word(at, LENGTH);
        into.add((int) LOCAL_KEY.unpack(first), ring.word(at, ADDRESS), LENGTH.unpack(first));
    }

    static void writeTerminator(Ring ring, int at) {
        ring.setWord(at, LENGTH, TERMINATOR);
        ring.setWord(at, ADDRESS, 0);
    }

    static boolean isTerminator(Ring ring, int at) {
        return ring.word(at, LENGTH) == TERMINATOR;
    }
}

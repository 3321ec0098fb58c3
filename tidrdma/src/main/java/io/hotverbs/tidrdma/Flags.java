package io.hotverbs.tidrdma;

import java.nio.ByteBuffer;

/** Up to seven booleans as one byte of a checkpoint. */
final class Flags {

    private int bits;

    private Flags(int bits) {
        this.bits = bits;
    }

    static ByteBuffer put(ByteBuffer out, boolean... flags) {
        int bits = 0;
        for (int i = 0; i < flags.length; i++) {
            bits |= flags[i] ? 1 << i : 0;
        }
        return out.put((byte) bits);
    }

    static Flags from(ByteBuffer in) {
        return new Flags(in.get());
    }

    boolean next() {
        boolean set = (bits & 1) != 0;
        bits >>= 1;
        return set;
    }
}

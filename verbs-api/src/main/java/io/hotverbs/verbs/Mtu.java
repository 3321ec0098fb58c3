package io.hotverbs.verbs;

import static io.hotverbs.verbs.Errno.EINVAL;

/** The payload size of a full packet ({@code ibv_mtu}). */
public enum Mtu {
    MTU_256(256),
    MTU_512(512),
    MTU_1024(1024),
    MTU_2048(2048),
    MTU_4096(4096),
    /** Omni-Path only. */
    MTU_8192(8192),
    /** Omni-Path only. A queue pair that asks for it sends packets of 8192 bytes. */
    MTU_10240(10240);

    private final int bytes;

    Mtu(int bytes) {
        this.bytes = bytes;
    }

    /** Returns the size in bytes. */
    public int bytes() {
        return bytes;
    }

    /**
     * Returns the MTU of exactly this size.
     *
     * @throws VerbsException {@code EINVAL} if there is none
     */
    public static Mtu ofBytes(long bytes) {
        for (Mtu mtu : values()) {
            if (mtu.bytes == bytes) {
                return mtu;
            }
        }
        throw new VerbsException(EINVAL, "an MTU is a power of two from 256 to 8192, or 10240, not " + bytes);
    }
}

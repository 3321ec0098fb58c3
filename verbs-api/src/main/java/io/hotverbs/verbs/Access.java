package io.hotverbs.verbs;

import java.util.Collection;

/** What may be done to memory besides reading it locally ({@code ibv_access_flags}). */
public enum Access {
    /** The device may write here: receives, and the results of READs and atomics. */
    LOCAL_WRITE(1),
    /** Peers may WRITE here. */
    REMOTE_WRITE(2),
    /** Peers may READ from here. */
    REMOTE_READ(4),
    /** Peers may run atomics here. */
    REMOTE_ATOMIC(8),
    /** Memory windows may be bound here. */
    WINDOW_BIND(16);

    private final int bit;

    Access(int bit) {
        this.bit = bit;
    }

    /** Returns this right's bit, as libibverbs numbers it. */
    public int bit() {
        return bit;
    }

    /** Returns the bits of all the given rights. */
    public static int mask(Collection<Access> rights) {
        int mask = 0;
        for (Access right : rights) {
            mask |= right.bit;
        }
        return mask;
    }
}

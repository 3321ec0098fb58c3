package io.hotverbs.conformance.rig;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;

/** A request that moves one word, for the rules that hold for several opcodes. */
public enum Operation {
    SEND,
    WRITE,
    READ,
    FETCH_AND_ADD,
    COMPARE_AND_SWAP;

    public boolean isAtomic() {
        return this == FETCH_AND_ADD || this == COMPARE_AND_SWAP;
    }

    /** Returns the right that the responder must grant. */
    public Access right() {
        return switch (this) {
            case SEND -> Access.LOCAL_WRITE;
            case WRITE -> Access.REMOTE_WRITE;
            case READ -> Access.REMOTE_READ;
            case FETCH_AND_ADD, COMPARE_AND_SWAP -> Access.REMOTE_ATOMIC;
        };
    }

    /** Posts request 1, signalled. */
    public void post(QueuePair pair, MemoryRegion local, long offset, RemoteRegion remote, long remoteOffset) {
        SendFlags flags = SendFlags.SIGNALED;
        Expect.expectPosted(
                switch (this) {
                    case SEND -> pair.send(1, local, offset, Long.BYTES, flags);
                    case WRITE -> pair.write(1, local, offset, Long.BYTES, remote, remoteOffset, flags);
                    case READ -> pair.read(1, local, offset, Long.BYTES, remote, remoteOffset, flags);
                    case FETCH_AND_ADD -> pair.fetchAndAdd(1, local, offset, remote, remoteOffset, 1, flags);
                    case COMPARE_AND_SWAP -> pair.compareAndSwap(1, local, offset, remote, remoteOffset, 0, 1, flags);
                });
    }
}

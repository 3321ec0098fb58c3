package io.hotverbs.verbs.spi;

import io.hotverbs.verbs.Gid;
import java.lang.foreign.MemorySegment;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The way from a {@link Link} to one peer. Packets are built in place: claim, write, commit, with no other route of the
 * link used in between. Routes that go the same way are equal.
 */
@ConsumerType
public interface Route {
    /** What {@link #claim} returns while the link has no room. */
    long FULL = -1;

    /** Returns the peer's address. */
    Gid destination();

    /** Returns the memory that claimed offsets refer to. */
    MemorySegment buffer();

    /**
     * Returns the offset of room for a packet, or {@link #FULL}. Its payload is at most the link's MTU, unless it is a
     * burst. A claim that is not committed lapses at the next one.
     */
    long claim(int length);

    /** As {@link #claim(int)}, for a link that can place the packet so that what follows its headers is quick to copy. */
    default long claim(int length, int headerBytes) {
        return claim(length);
    }

    /** Sends the packet last claimed. */
    void commit();

    /** Returns whether the peer has said that it is {@linkplain Link#setPaused paused}, or stands still for a while. Its silence then spends no retry. */
    boolean isPaused();

    /**
     * Returns the most payload that a <em>burst</em> may have now, or 0 if none may go. A burst is one packet that stands for
     * several: it has all their payload, and takes all their PSNs. It is no RoCE, and only the providers of this project read it.
     */
    default int burstBytes() {
        return 0;
    }
}

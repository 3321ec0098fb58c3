package io.hotverbs.verbs.spi;

import io.hotverbs.verbs.Gid;
import java.lang.foreign.MemorySegment;
import org.osgi.annotation.versioning.ConsumerType;

/** Takes what a {@link Link} received. */
@ConsumerType
public interface PacketHandler {
    /** Takes a packet, which may be malformed. Its bytes are valid only during the call. */
    void onPacket(Gid source, MemorySegment buffer, long offset, int length);

    /** Learns that the card at the end of a route is gone for good. All that it sent has been delivered before. */
    void onRouteLost(Route route);

    /** Takes a packet that was sent to a multicast group which the link has joined. */
    default void onMulticast(Gid source, Gid group, MemorySegment buffer, long offset, int length) {}
}

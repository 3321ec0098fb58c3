package io.hotverbs.verbs.spi;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.VerbsException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A card's port. RoCE packets run from the first transport header to the last pad byte, and Omni-Path packets are whole
 * frames. Checksums are the link's affair.
 * A link queues packets and never calls into the peer, so what arrives during a swap simply waits.
 *
 * <p>{@link #receive}, {@link #flush}, {@link #arm} and the routes are used under the device's lock. The other methods
 * are thread-safe.
 */
@ConsumerType
public interface Link {
    /** Returns the kind of link, as users name it. */
    String kind();

    /** Returns this port's address. */
    Gid address();

    /**
     * Returns the way to a peer, a group or this card itself. This may block for a moment, so the core does it for drivers.
     *
     * @throws VerbsException {@code EHOSTUNREACH} if no card on this link has the address
     */
    Route resolve(Gid destination);

    /** Hands up to about {@code limit} packets and events to {@code handler}. Returns 0 only if none was waiting. */
    int receive(PacketHandler handler, int limit);

    /** Sends off the packets committed so far. Until then, a link may hold them back. */
    void flush();

    /** Names what to run, on any thread, when something arrives after {@link #arm}. It may also run without cause. */
    void onInterrupt(Runnable interrupt);

    /**
     * Asks for an interrupt at the next arrival, before the caller sleeps.
     *
     * @return the most nanoseconds to sleep: 0 if something is waiting already, {@link Long#MAX_VALUE} for no limit
     */
    long arm();

    /** Tells the peers, where the link can, that this card is not answering for now and they should not count retries. */
    void setPaused(boolean paused);

    /** Returns whether the link is up. */
    default boolean isUp() {
        return true;
    }

    /** Names what to run, on any thread but never under the device's lock, after the link has gone down or come up. */
    default void onUpOrDown(Runnable listener) {}

    /** Returns whether the link can {@link #resolve} and {@linkplain #setGroups join} multicast groups. */
    default boolean carriesMulticast() {
        return false;
    }

    /** Sets the multicast groups whose packets this link receives. */
    default void setGroups(Set<Gid> groups) {
        throw new VerbsException(EOPNOTSUPP, "the " + kind() + " link has no multicast");
    }

    /** As {@link #resolve(Gid)}, for a link that can mark packets with a traffic class. */
    default Route resolve(Gid destination, int trafficClass) {
        return resolve(destination);
    }

    /** Returns the largest payload that it carries. It never changes. */
    default Mtu mtu() {
        return Mtu.MTU_10240;
    }

    /**
     * Returns how many packets may wait at one peer, on a link that loses them when the peer falls behind. It is 0
     * on a link whose routes report that they are full instead. It never changes.
     */
    default int window() {
        return 0;
    }

    /** Returns what connects the card's queue pairs, if there is such a thing. */
    default Optional<ConnectionManager> connectionManager() {
        return Optional.empty();
    }

    /** As {@link #resolve(Gid)}, for a link that takes more from the address vector than the traffic class. */
    default Route resolve(Gid destination, QueuePairAttributes path) {
        return resolve(destination, path.find(QueuePairAttribute.TRAFFIC_CLASS).orElse(0));
    }

    /** Returns the address in a slot of the port's table, unless that is unused. */
    default Optional<Gid> addressAt(int slot) {
        return slot == 0 ? Optional.of(address()) : Optional.empty();
    }

    /** Returns what the port itself has counted. */
    default Map<Counter, Long> portCounters() {
        return Map.of();
    }

    /** Returns the largest payload that it carries at present, which on a real card follows its network interface. */
    default Mtu activeMtu() {
        return mtu();
    }

    /**
     * Says that this driver reads {@linkplain Route#burstBytes bursts}, and returns whether the link carries any. They are
     * sent from when the driver takes over until one takes over that has not called this. Any thread may call it.
     */
    default boolean acceptBursts() {
        return false;
    }
}

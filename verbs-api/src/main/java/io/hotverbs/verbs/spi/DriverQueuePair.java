package io.hotverbs.verbs.spi;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.RingView;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/** A driver's side of a {@link QueuePair}. */
@ConsumerType
public interface DriverQueuePair extends DriverReceiveQueue {
    /** Returns the sizes granted. */
    QueuePairCapacity capacity();

    /** Returns the current state. */
    QueuePairState state();

    /**
     * Takes all attributes set since the last reset, without changing state. This precedes each {@link #moveTo} and
     * the {@link #restore}.
     *
     * @param route the way to the peer, or null while there is none
     */
    void configure(QueuePairAttributes attributes, @Nullable Route route);

    /** Makes a move that the core has found legal. The target may be the current state. */
    void moveTo(QueuePairState state);

    /** Copies a request into the send queue, or returns false if that is full. */
    boolean postSend(WorkRequest request);

    /** Announces the requests posted to the send queue since the last call. */
    void ringSend();

    /** Takes the multicast groups that the pair is in, whenever they change and before a {@link #restore}. */
    default void setGroups(Set<Gid> groups) {
        throw new VerbsException(EOPNOTSUPP, "the provider has no multicast");
    }

    /** Decodes the newest entries of the rings that the pair uses, for an operator. Changes nothing. */
    default List<RingView> rings() {
        throw new VerbsException(EOPNOTSUPP, "the provider has no adapter's rings to show");
    }
}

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
import java.util.OptionalInt;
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

    /** Returns the state, even if that takes a question to the card. {@link #state} may then be the last answer. */
    default QueuePairState queryState() {
        return state();
    }

    /** Returns the number by which peers and completions know the pair, if that is the card's and not the {@linkplain QueuePairSetup#number core's}. */
    default OptionalInt cardNumber() {
        return OptionalInt.empty();
    }

    /**
     * Takes all attributes set since the last reset, without changing state. This precedes each {@link #moveTo} and
     * the {@link #restore}.
     *
     * @param route the way to the peer, or null while there is none
     */
    void configure(QueuePairAttributes attributes, @Nullable Route route);

    /** Makes a move that the core has found legal. The target may be the current state. */
    void moveTo(QueuePairState state);

    /** As {@link #moveTo(QueuePairState)}, for a driver that must know which attributes came with this move. */
    default void moveTo(QueuePairState state, QueuePairAttributes changes) {
        moveTo(state);
    }

    /** Copies a request into the send queue, or returns false if that is full. A card may refuse it with {@code EINVAL}. */
    boolean postSend(WorkRequest request);

    /** Announces the requests posted to the send queue since the last call. */
    void ringSend();

    /**
     * Posts and announces the requests from {@code from} up to {@code to}, and returns the index of the first that was not taken.
     *
     * @throws VerbsException {@code EINVAL} if the card refuses the first
     */
    default int postSends(WorkRequest[] requests, int from, int to) {
        int next = from;
        while (next < to && postSend(requests[next])) {
            next++;
        }
        if (next > from) {
            ringSend();
        }
        return next;
    }

    /** Takes the multicast groups that the pair is in, whenever they change and before a {@link #restore}. */
    default void setGroups(Set<Gid> groups) {
        throw new VerbsException(EOPNOTSUPP, "the provider has no multicast");
    }

    /** Decodes the newest entries of the rings that the pair uses, for an operator. Changes nothing. */
    default List<RingView> rings() {
        throw new VerbsException(EOPNOTSUPP, "the provider has no adapter's rings to show");
    }
}

package io.hotverbs.verbs;

import java.time.Duration;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** One user's view of a device ({@code ibv_context}), and the owner of all that is made through it. */
@ProviderType
public interface Context extends AutoCloseable {
    /** Returns the device that this context was opened on. */
    Device device();

    /**
     * Creates a protection domain.
     *
     * @throws VerbsException {@code ENOMEM} past {@link Limit#PROTECTION_DOMAINS}
     */
    ProtectionDomain createProtectionDomain();

    /**
     * Creates a completion queue with room for at least {@code capacity} entries. A queue as large as all the work
     * queues that report to it together cannot overrun.
     *
     * @throws VerbsException {@code EINVAL} for a capacity below 1 or above {@link Limit#COMPLETION_QUEUE_CAPACITY};
     *     {@code ENOMEM} past {@link Limit#COMPLETION_QUEUES}
     */
    default CompletionQueue createCompletionQueue(int capacity) {
        return createCompletionQueue(CompletionQueueSpec.of(capacity));
    }

    /**
     * Creates a completion queue as {@link #createCompletionQueue(int)} does, with more choices.
     *
     * @throws VerbsException also {@code EINVAL} for a vector that does not exist, or a channel that is closed or from
     *     another context
     */
    CompletionQueue createCompletionQueue(CompletionQueueSpec spec);

    /** Creates a completion channel. */
    CompletionChannel createCompletionChannel();

    /**
     * Waits for an event of the device, its ports or this context's objects, or returns nothing after {@code timeout}.
     * Each event goes to one caller. Those of an object that has been closed are dropped.
     *
     * @throws VerbsException {@code ENOENT} if the context is closed; {@code ENODEV} once {@code DEVICE_FATAL} has been
     *     taken; both also while waiting
     */
    Optional<AsyncEvent> awaitEvent(Duration timeout) throws InterruptedException;

    /** Closes everything that was made through this context. */
    @Override
    void close();

    /**
     * Takes requests to connect on a port, or on a free one for 0. These ports are the device's own, and not those of TCP.
     *
     * @param backlog how many connections may be half open, 1 to 1024; more are rejected
     * @throws VerbsException {@code EADDRINUSE} if the port is taken
     */
    Listener listen(int port, int backlog);

    /** Listens with a backlog of 128. */
    default Listener listen(int port) {
        return listen(port, 128);
    }

    /**
     * Starts to connect a pair to a {@link Listener}, and returns at once. The pair is then in INIT, so receives can be posted,
     * and goes to RTS when the peer accepts.
     *
     * {@snippet :
     * Connection connection = context.dial(pair, Gid.parse("192.0.2.7"), 7174).awaitEstablished();
     * }
     *
     * @param pair an RC pair of this context, in RESET or INIT
     * @throws VerbsException {@code EINVAL} for another pair, or an option out of range; {@code EHOSTUNREACH} if the link has no way to the address
     */
    Connection dial(QueuePair pair, Gid peer, int port, ConnectionOptions options);

    /** Dials with the default options. */
    default Connection dial(QueuePair pair, Gid peer, int port) {
        return dial(pair, peer, port, ConnectionOptions.DEFAULT);
    }
}

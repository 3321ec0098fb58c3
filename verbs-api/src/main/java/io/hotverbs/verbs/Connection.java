package io.hotverbs.verbs;

import java.time.Duration;
import org.osgi.annotation.versioning.ProviderType;

/** What the connection manager knows of one queue pair's connection ({@code rdma_cm_id}). It is thread-safe. */
@ProviderType
public interface Connection extends AutoCloseable {

    /** Returns the peer's address. */
    Gid peer();

    /** Returns how far the connection has come. */
    ConnectionState state();

    /**
     * Waits while the state is {@link ConnectionState#CONNECTING}, which ends by the timeout in the options. Returns this
     * connection if it was established, even if it has ended since.
     *
     * @throws VerbsException {@code ECONNREFUSED} if nobody listens; {@code ECONNABORTED} if it was rejected;
     *     {@code ETIMEDOUT} if there was no answer; {@code ENOENT} if it is closed; {@code ENODEV} if the device is lost
     */
    Connection awaitEstablished() throws InterruptedException;

    /** Returns what the peer sent with its request, acceptance or rejection, padded with zeros. Until then it is empty. */
    byte[] privateData();

    /** Returns InfiniBand's number for why it was rejected, such as 8 for no listener and 28 for the application, or else 0. */
    int rejectReason();

    /**
     * Moves the pair to ERROR, which flushes it, and tells the peer without waiting for its answer. After the peer has
     * disconnected this only flushes. Before the connection is established it gives up the attempt.
     */
    void disconnect();

    /**
     * Waits until the state is neither CONNECTING nor ESTABLISHED, and returns false if it still is after
     * {@code timeout}. When the peer disconnects, the pair stays as it is until {@link #disconnect}.
     *
     * @throws VerbsException {@code ENOENT} if it is closed; {@code ENODEV} if the device is lost
     */
    boolean awaitEnd(Duration timeout) throws InterruptedException;

    /** Tells the peer as {@link #disconnect} does, but leaves the pair alone. */
    @Override
    void close();
}

package io.hotverbs.verbs;

import java.time.Duration;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** A port on which a device takes requests to connect ({@code rdma_listen}). It is thread-safe. */
@ProviderType
public interface Listener extends AutoCloseable {

    /** Returns the port, which is never 0. */
    int port();

    /**
     * Waits for a request, or returns nothing after {@code timeout}. Each goes to one caller, who has 30 s from its
     * arrival to answer it.
     *
     * @throws VerbsException {@code ENOENT} if the listener is closed; {@code ENODEV} if the device is lost; both also while waiting
     */
    Optional<ConnectionRequest> await(Duration timeout) throws InterruptedException;

    /** Frees the port, and turns away the requests that nobody has taken. Connections go on. */
    @Override
    void close();
}

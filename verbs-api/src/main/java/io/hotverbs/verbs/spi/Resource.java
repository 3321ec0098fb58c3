package io.hotverbs.verbs.spi;

import io.hotverbs.verbs.VerbsException;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Something that exists in a real card, such as a registration. The core keeps it through swaps and closes it, with or
 * without a driver, so its class must not be one of the provider's.
 */
@ConsumerType
public interface Resource {
    /** Returns the address by which the card's library knows it. */
    long address();

    /**
     * Destroys it. Closing it again does nothing.
     *
     * @throws VerbsException if the card refuses, and so may go on using it
     */
    void close();
}

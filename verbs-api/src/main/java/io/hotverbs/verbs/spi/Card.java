package io.hotverbs.verbs.spi;

import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/** An adapter, registered as a service. It outlives the providers that drive it. */
@ConsumerType
public interface Card {
    /** Returns the name that its device gets. */
    String name();

    /** Returns what providers are matched against. Its firmware may change. */
    CardIdentity identity();

    /** Returns the settings that only its model has, by name, with the defaults left out. */
    default Map<String, String> options() {
        return Map.of();
    }

    /** Returns its connection to other cards. */
    Link link();

    /** Returns a throwaway card of the same identity that reaches only itself, for a provider to rehearse on. */
    Card scratch();

    /** Returns whether {@link #flash} works. */
    default boolean canBeFlashed() {
        return false;
    }

    /** Changes the firmware for good, without disturbing the link. */
    default void flash(String firmware) {
        throw new UnsupportedOperationException(name() + " cannot be flashed");
    }
}

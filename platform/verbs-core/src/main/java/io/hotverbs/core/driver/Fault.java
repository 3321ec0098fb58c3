package io.hotverbs.core.driver;

import org.jspecify.annotations.Nullable;

/**
 * What a provider has done that it must not go on after.
 *
 * @param what completes the sentence "The provider ..."
 * @param thrown what it threw, if it did
 */
public record Fault(
        DriverSource source, String what, @Nullable Throwable thrown) {
    public String reason() {
        return "its provider " + source.id() + " " + what;
    }

    /** Returns whether the JVM lacked memory or stack, for which the provider need not be to blame. */
    public boolean isOfTheJvm() {
        return thrown instanceof VirtualMachineError;
    }
}

package io.hotverbs.core.jars;

import java.util.List;

/** The service that knows of provider jars which are not installed. It is thread-safe. */
public interface JarSource {
    /** Returns the providers and extensions that it had at its last look. */
    List<ProviderJar> jars();

    /** Returns what it could not use then, each with its place and why. */
    List<String> problems();

    /** Looks again now. */
    void refresh();

    /** Names what to run, on any thread, after {@link #jars} has changed. */
    void onChange(Runnable listener);
}

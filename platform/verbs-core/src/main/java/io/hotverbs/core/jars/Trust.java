package io.hotverbs.core.jars;

import java.util.Optional;
import org.osgi.framework.wiring.BundleRevision;

/** The service that decides which code may run. It is thread-safe. */
public interface Trust {
    /** Returns the check that is in force. Once it returns another, what the last one decided is out of date. */
    JarCheck check();

    /** Reads the trusted certificates again. */
    void refresh();

    /** Returns why an installed bundle is refused, for what it holds or for what it is wired to. */
    Optional<String> objectionTo(BundleRevision bundle);
}

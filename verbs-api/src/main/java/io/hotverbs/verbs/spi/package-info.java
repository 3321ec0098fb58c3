/**
 * What providers and cards implement. Start from {@link io.hotverbs.verbs.spi.Provider}.
 *
 * <p>The core checks the arguments first, and never calls one driver from two threads at once. So a driver needs no lock,
 * and must not block. It owns no thread, socket or {@code ThreadLocal}, and hands none of its
 * objects to anything that outlives it.
 */
@Export
@Version("1.1.0")
@NullMarked
package io.hotverbs.verbs.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

/**
 * RDMA verbs for consumers. Start from a {@link io.hotverbs.verbs.Device} service.
 *
 * <p>Handles are thread-safe and stay valid while the provider under them is replaced. Builders and batches belong to
 * one thread at a time. Posting and polling allocate nothing. A caller's mistake throws
 * {@link io.hotverbs.verbs.VerbsException}, a full queue is a return value, and a request that fails after it was
 * posted is a {@link io.hotverbs.verbs.Completion} with a status. Closing a handle again does nothing; any other verb
 * on a closed handle fails with {@code ENOENT}, but creating something in or with one fails with {@code EINVAL}.
 */
@Export
@Version("1.1.0")
@NullMarked
package io.hotverbs.verbs;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

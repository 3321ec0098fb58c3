/**
 * The InfiniBand transport, shared by the software providers. Internal to Hotverbs.
 *
 * <p>It reads no clock and starts no thread: time is an argument, and state is plain data that a checkpoint can hold.
 * Inside, a PSN is a {@code long} that never wraps; {@link io.hotverbs.transport.PsnSpace} converts at the wire.
 *
 * <p>The export's {@code writes} and {@code reads} name the layouts of its part of a checkpoint, which the core compares before a swap.
 */
@Export(attribute = {"x-internal:=true", "writes=transport.1", "reads=\"transport.1\""})
@Version("1.1.0")
@NullMarked
package io.hotverbs.transport;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

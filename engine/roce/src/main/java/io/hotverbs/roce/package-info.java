/**
 * The RoCE engine, for writing a provider without writing the protocol. Start from {@link io.hotverbs.roce.RoceEngine}.
 *
 * <p>The export's {@code writes} and {@code reads} name the layouts of the engine's rings and checkpoints. The core compares them before
 * a swap, so a provider need not change its own formats when the engine does.
 */
@Export(attribute = {"writes=transport.1", "reads=\"transport.1\""})
@Version("1.0.0")
@NullMarked
package io.hotverbs.roce;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

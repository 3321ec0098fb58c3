/**
 * Work and completion queues in software, for a card that has none in hardware. Internal to Hotverbs.
 *
 * <p>Providers share these classes, so that the code which the JIT compiler has made of them and the transport outlasts a swap.
 */
@Export(attribute = "x-internal:=true")
@Version("1.0.0")
@NullMarked
package io.hotverbs.queues;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

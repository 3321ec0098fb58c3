/** A device and its handles: all that stays the same while the driver underneath is replaced. It needs no framework. */
@NullMarked
package io.hotverbs.core.device;

import org.jspecify.annotations.NullMarked;

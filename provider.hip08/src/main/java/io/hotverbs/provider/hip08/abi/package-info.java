/**
 * All that the driver and the adapter share: the layouts of ring entries and doorbells, and the kernel's commands.
 * Everything is little-endian. Both sides run under the device's lock, so neither needs a barrier.
 */
@NullMarked
package io.hotverbs.provider.hip08.abi;

import org.jspecify.annotations.NullMarked;

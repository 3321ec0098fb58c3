/** Who may call a device's driver and when: the locks, and the thread that calls it when no consumer does. */
@NullMarked
package io.hotverbs.core.progress;

import org.jspecify.annotations.NullMarked;

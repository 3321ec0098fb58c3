/** Finds real cards and registers them. */
@NullMarked
package io.hotverbs.hardware;

import org.jspecify.annotations.NullMarked;

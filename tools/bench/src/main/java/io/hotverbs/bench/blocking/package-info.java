/** A service whose ends block in {@code read}, on the byte channel and on TCP. */
@NullMarked
package io.hotverbs.bench.blocking;

import org.jspecify.annotations.NullMarked;

/** Registered memory with its keys, and the rings that pass from one driver to the next. */
@NullMarked
package io.hotverbs.core.memory;

import org.jspecify.annotations.NullMarked;

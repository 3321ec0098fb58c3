/** What being swappable costs a call. */
@NullMarked
package io.hotverbs.bench.gate;

import org.jspecify.annotations.NullMarked;

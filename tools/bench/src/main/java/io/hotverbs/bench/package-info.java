/** Measures Hotverbs, its peers and the machine's limits in turn. */
@NullMarked
package io.hotverbs.bench;

import org.jspecify.annotations.NullMarked;

/** Programs that do what Hotverbs does, or the least that it must. Each prints one number. */
@NullMarked
package io.hotverbs.bench.peers;

import org.jspecify.annotations.NullMarked;

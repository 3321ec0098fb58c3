/** Work and completion queues in software, for a card that has none in hardware. */
@NullMarked
package io.hotverbs.queues;

import org.jspecify.annotations.NullMarked;

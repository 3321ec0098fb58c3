/** A consumer that outlives its device. */
@NullMarked
package io.hotverbs.examples.recovery;

import org.jspecify.annotations.NullMarked;

/** First steps, as plain Java programs. */
@NullMarked
package io.hotverbs.examples.first;

import org.jspecify.annotations.NullMarked;

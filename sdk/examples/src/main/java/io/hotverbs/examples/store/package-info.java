/** A key-value store whose readers use one-sided READs. */
@NullMarked
package io.hotverbs.examples.store;

import org.jspecify.annotations.NullMarked;

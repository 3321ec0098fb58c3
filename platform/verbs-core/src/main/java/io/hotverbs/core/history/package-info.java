/** The record of swaps, and those who hear of them. */
@NullMarked
package io.hotverbs.core.history;

import org.jspecify.annotations.NullMarked;

/** A model of the adapter's receive side. All its tables are in the card's memory, so a swap leaves them as they are. */
@NullMarked
package io.hotverbs.provider.hfi1.adapter;

import org.jspecify.annotations.NullMarked;

/** Choosing a provider for a card, and trying it out before a device depends on it. */
@NullMarked
package io.hotverbs.core.swap;

import org.jspecify.annotations.NullMarked;

/** Puts a device together from a card, its handles and its driver. It and the packages that it uses need no framework. */
@NullMarked
package io.hotverbs.core.device;

import org.jspecify.annotations.NullMarked;

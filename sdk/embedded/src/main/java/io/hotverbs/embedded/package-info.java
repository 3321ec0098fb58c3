/** Hotverbs for a program that has no OSGi framework of its own. */
@NullMarked
package io.hotverbs.embedded;

import org.jspecify.annotations.NullMarked;

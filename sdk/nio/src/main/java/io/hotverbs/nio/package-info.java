/** The provider of socket channels and selectors, the socket factories, and their services. */
@NullMarked
package io.hotverbs.nio;

import org.jspecify.annotations.NullMarked;

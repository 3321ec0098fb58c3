/** How a client finds a runtime, and what the two say. See docs/formats.md. */
@NullMarked
package io.hotverbs.console.protocol;

import org.jspecify.annotations.NullMarked;

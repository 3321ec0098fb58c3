/** Puts a swap between the calls that a rule makes. */
@NullMarked
package io.hotverbs.conformance.swap;

import org.jspecify.annotations.NullMarked;

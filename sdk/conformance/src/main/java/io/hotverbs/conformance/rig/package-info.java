/** What a rule is written with: connected queue pairs, known memory, expectations and waits. */
@NullMarked
package io.hotverbs.conformance.rig;

import org.jspecify.annotations.NullMarked;

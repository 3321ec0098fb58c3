/** Programs that know nothing of Hotverbs. */
@NullMarked
package io.hotverbs.programs;

import org.jspecify.annotations.NullMarked;

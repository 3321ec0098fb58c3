/** The rules of verbs that need no device: states, attributes and work requests. */
@NullMarked
package io.hotverbs.core.rules;

import org.jspecify.annotations.NullMarked;

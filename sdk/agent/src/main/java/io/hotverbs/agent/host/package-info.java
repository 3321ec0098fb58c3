/** The part of the agent that a class loader of its own hides from the program. */
@NullMarked
package io.hotverbs.agent.host;

import org.jspecify.annotations.NullMarked;

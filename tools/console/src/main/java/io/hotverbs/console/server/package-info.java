/** The side of {@code attach} that is in the running process. */
@NullMarked
package io.hotverbs.console.server;

import org.jspecify.annotations.NullMarked;

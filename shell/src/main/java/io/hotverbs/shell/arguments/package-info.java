/** Reads and checks the values that users type. */
@NullMarked
package io.hotverbs.shell.arguments;

import org.jspecify.annotations.NullMarked;

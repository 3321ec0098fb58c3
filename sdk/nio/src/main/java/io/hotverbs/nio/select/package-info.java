/** A selector for channels on verbs and the JDK's own. */
@NullMarked
package io.hotverbs.nio.select;

import org.jspecify.annotations.NullMarked;

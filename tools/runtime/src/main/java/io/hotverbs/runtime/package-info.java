/** The part of the runtime that lives inside the framework: default cards, scripts and the command line. */
@NullMarked
package io.hotverbs.runtime;

import org.jspecify.annotations.NullMarked;

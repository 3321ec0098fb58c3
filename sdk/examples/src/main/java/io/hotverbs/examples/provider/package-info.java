/** A provider on the RoCE engine. It is built into a bundle of its own. */
@NullMarked
package io.hotverbs.examples.provider;

import org.jspecify.annotations.NullMarked;

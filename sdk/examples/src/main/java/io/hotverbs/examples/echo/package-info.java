/** A Declarative Services echo server on a shared receive queue, and its client. */
@NullMarked
package io.hotverbs.examples.echo;

import org.jspecify.annotations.NullMarked;

/** The channel's protocol. It has no thread, lock or clock, so the simulation can run it. */
@NullMarked
package io.hotverbs.channel.protocol;

import org.jspecify.annotations.NullMarked;

/** Chooses the way of each connection. Every connection is made by TCP. Its client may then <i>offer</i> a byte channel, and if
 * the server takes that, the bytes make a <i>detour</i> through it while the TCP connection stays idle. */
@NullMarked
package io.hotverbs.nio.way;

import org.jspecify.annotations.NullMarked;

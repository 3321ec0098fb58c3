/** Sockets that behave as the JDK's do, whichever way their bytes go. */
@NullMarked
package io.hotverbs.nio.socket;

import org.jspecify.annotations.NullMarked;

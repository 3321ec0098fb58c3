/** Files sent over a channel. */
@NullMarked
package io.hotverbs.traffic.file;

import org.jspecify.annotations.NullMarked;

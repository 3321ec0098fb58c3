/** The connection manager of real cards, on librdmacm. */
@NullMarked
package io.hotverbs.hardware.cm;

import org.jspecify.annotations.NullMarked;

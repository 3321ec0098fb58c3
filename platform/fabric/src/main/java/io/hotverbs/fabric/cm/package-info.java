/** The connection manager of modelled cards. */
@NullMarked
package io.hotverbs.fabric.cm;

import org.jspecify.annotations.NullMarked;

/** The software device: plain rings in front of the shared transport. */
@NullMarked
package io.hotverbs.provider.sim;

import org.jspecify.annotations.NullMarked;

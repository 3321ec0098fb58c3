/** Moves a device's live objects from one driver to the next. */
@NullMarked
package io.hotverbs.core.handover;

import org.jspecify.annotations.NullMarked;

/** The driver that a device has at present: its source, its limits, and what happens when it throws. */
@NullMarked
package io.hotverbs.core.driver;

import org.jspecify.annotations.NullMarked;

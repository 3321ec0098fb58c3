/** How bundles are wired to each other. */
@NullMarked
package io.hotverbs.core.wiring;

import org.jspecify.annotations.NullMarked;

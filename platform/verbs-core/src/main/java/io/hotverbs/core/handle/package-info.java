/** The objects that consumers hold. They stay valid while the driver under them is replaced. */
@NullMarked
package io.hotverbs.core.handle;

import org.jspecify.annotations.NullMarked;

/** The provider of real cards. */
@NullMarked
package io.hotverbs.provider.ibverbs;

import org.jspecify.annotations.NullMarked;

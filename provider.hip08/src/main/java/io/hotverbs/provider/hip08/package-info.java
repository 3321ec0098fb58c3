/** The two editions, each of which puts the driver on the model of the adapter. */
@NullMarked
package io.hotverbs.provider.hip08;

import org.jspecify.annotations.NullMarked;

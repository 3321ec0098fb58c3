/** The user-space driver: it writes WQEs, rings doorbells and reads CQEs, and knows nothing of packets. */
@NullMarked
package io.hotverbs.provider.hip08.driver;

import org.jspecify.annotations.NullMarked;

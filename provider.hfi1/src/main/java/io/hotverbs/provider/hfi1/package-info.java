/** The Omni-Path driver: addressing, framing and local operations, around the shared transport and software queues. */
@NullMarked
package io.hotverbs.provider.hfi1;

import org.jspecify.annotations.NullMarked;

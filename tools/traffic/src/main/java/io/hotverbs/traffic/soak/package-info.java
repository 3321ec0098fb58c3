/** Traffic of every opcode in which each byte, each completion and their order is checked. */
@NullMarked
package io.hotverbs.traffic.soak;

import org.jspecify.annotations.NullMarked;

/** RoCEv2 on an ordinary UDP socket. */
@NullMarked
package io.hotverbs.fabric.udp;

import org.jspecify.annotations.NullMarked;

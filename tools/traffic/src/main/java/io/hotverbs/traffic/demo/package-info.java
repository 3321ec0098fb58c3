/** Streams a file to a second process while the provider is replaced on both sides. */
@NullMarked
package io.hotverbs.traffic.demo;

import org.jspecify.annotations.NullMarked;

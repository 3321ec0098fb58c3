/** Latency and bandwidth between two cards, in the manner of perftest. */
@NullMarked
package io.hotverbs.traffic.perf;

import org.jspecify.annotations.NullMarked;

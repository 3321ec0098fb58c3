/** The stock ping tools, and what all workloads between two hosts share: connections and swaps. */
@NullMarked
package io.hotverbs.traffic.remote;

import org.jspecify.annotations.NullMarked;

/** Workloads whose other end is any host: the stock C tools, or another runtime. */
@NullMarked
package io.hotverbs.traffic.remote;

import org.jspecify.annotations.NullMarked;

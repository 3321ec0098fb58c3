/** Measurements within one process, on the embedded runtime. */
@NullMarked
package io.hotverbs.bench.threads;

import org.jspecify.annotations.NullMarked;

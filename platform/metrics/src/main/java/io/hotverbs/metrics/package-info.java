/** Metrics for Prometheus, and a health check, over HTTP. */
@NullMarked
package io.hotverbs.metrics;

import org.jspecify.annotations.NullMarked;

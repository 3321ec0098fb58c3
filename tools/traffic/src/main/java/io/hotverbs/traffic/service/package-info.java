/** Publishes the workloads. */
@NullMarked
package io.hotverbs.traffic.service;

import org.jspecify.annotations.NullMarked;

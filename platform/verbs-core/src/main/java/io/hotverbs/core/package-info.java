/** Ties devices to the framework: tracks cards and providers, publishes devices, and serves the operator. */
@NullMarked
package io.hotverbs.core;

import org.jspecify.annotations.NullMarked;

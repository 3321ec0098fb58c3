/** Modelled cards, which outlive their providers, and the service that plugs them. */
@NullMarked
package io.hotverbs.fabric;

import org.jspecify.annotations.NullMarked;

/** Checks the signatures of jars and bundles, and keeps those that are refused from running. */
@NullMarked
package io.hotverbs.core.trust;

import org.jspecify.annotations.NullMarked;

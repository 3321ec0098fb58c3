/** Checks a device against the rules of verbs. Start from {@link io.hotverbs.conformance.ConformanceKit}. */
@Export
@Version("1.0.0")
@NullMarked
package io.hotverbs.conformance;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

/** Provider jars that are not installed yet, and the checks that they must pass. Internal to Hotverbs. */
@Export(attribute = "x-internal:=true")
@Version("1.0.0")
@NullMarked
package io.hotverbs.core.jars;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

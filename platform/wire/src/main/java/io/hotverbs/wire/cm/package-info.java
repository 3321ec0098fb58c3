/** The messages of the connection manager. Internal to Hotverbs. */
@Export(attribute = "x-internal:=true")
@Version("0.2.0")
@NullMarked
package io.hotverbs.wire.cm;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

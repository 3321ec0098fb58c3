/** What a caller of the commands needs to report their failures. Internal to Hotverbs. */
@Export(attribute = "x-internal:=true")
@Version("0.2.0")
@NullMarked
package io.hotverbs.shell;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

/** What the bundle {@code nio} needs of a channel, and no other consumer does. Internal to Hotverbs. */
@Export(attribute = "x-internal:=true")
@Version("0.2.0")
@NullMarked
package io.hotverbs.channel.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

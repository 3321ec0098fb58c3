/** What JMX, the metrics and a rollout need of the devices. Internal to Hotverbs. */
@Export(attribute = "x-internal:=true")
@Version("0.2.0")
@NullMarked
package io.hotverbs.core.monitor;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

/** Capture files, and packets in words for traces. Internal to Hotverbs. */
@Export(attribute = "x-internal:=true")
@Version("1.0.0")
@NullMarked
package io.hotverbs.wire.pcap;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

/** What RoCEv2 has around a packet: IP, UDP and the ICRC. Internal to Hotverbs. */
@Export(attribute = "x-internal:=true")
@Version("0.2.0")
@NullMarked
package io.hotverbs.wire.ip;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

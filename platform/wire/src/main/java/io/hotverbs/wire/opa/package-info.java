/** The Omni-Path frame, and the packets of TID RDMA. Internal to Hotverbs. */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package io.hotverbs.wire.opa;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

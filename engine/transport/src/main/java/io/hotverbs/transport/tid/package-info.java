/** Where the TID RDMA protocol and an adapter meet, so that neither needs the other's bundle. Internal to Hotverbs. */
@Export(attribute = "x-internal:=true")
@Version("1.0.0")
@NullMarked
package io.hotverbs.transport.tid;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

/** A stream of bytes over RDMA, for those who need no verbs. Start at {@link io.hotverbs.channel.VerbsChannel}. */
@Export
@Version("1.1.0")
@NullMarked
package io.hotverbs.channel;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

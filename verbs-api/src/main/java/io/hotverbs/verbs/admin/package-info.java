/** Services for operators: list devices and providers, swap providers, plug and pull modelled cards. */
@Export
@Version("1.1.0")
@NullMarked
package io.hotverbs.verbs.admin;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

/** The part of the runtime that lives on the class path. It shares only JDK and OSGi types with the bundles. */
@NullMarked
package io.hotverbs.runtime.launcher;

import org.jspecify.annotations.NullMarked;

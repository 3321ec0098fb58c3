package io.hotverbs.depot;

import io.hotverbs.core.jars.JarCheck;

/** A place that has jars. */
interface Source {
    /** Looks at it. What goes wrong is among the problems, and is never thrown. */
    Stock read(JarCheck check);
}

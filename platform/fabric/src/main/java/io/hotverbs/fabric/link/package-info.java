/** Links that carry packets through memory, within a process or between two, and faults that wrap any link. */
@NullMarked
package io.hotverbs.fabric.link;

import org.jspecify.annotations.NullMarked;

/** What the workloads stand on: temporary cards, provider copies, and a second process to talk to. */
@NullMarked
package io.hotverbs.traffic.rig;

import org.jspecify.annotations.NullMarked;

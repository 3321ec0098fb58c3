/** Shows the devices to JMX. */
@NullMarked
package io.hotverbs.core.jmx;

import org.jspecify.annotations.NullMarked;

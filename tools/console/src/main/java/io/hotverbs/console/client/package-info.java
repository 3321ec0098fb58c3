/** {@code hotverbs attach}. It runs from the class path, with no framework. */
@NullMarked
package io.hotverbs.console.client;

import org.jspecify.annotations.NullMarked;

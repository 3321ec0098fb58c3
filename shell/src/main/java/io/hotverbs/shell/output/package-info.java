/** Shows results and progress, as text for people and as JSON for programs. */
@NullMarked
package io.hotverbs.shell.output;

import org.jspecify.annotations.NullMarked;

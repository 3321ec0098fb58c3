/** The providers folder and the repository, from which jars are installed when a card needs them. */
@NullMarked
package io.hotverbs.depot;

import org.jspecify.annotations.NullMarked;

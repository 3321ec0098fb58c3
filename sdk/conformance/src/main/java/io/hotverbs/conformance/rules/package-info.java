/** The rules, one file for each topic and one method for each rule. */
@NullMarked
package io.hotverbs.conformance.rules;

import org.jspecify.annotations.NullMarked;

/** The {@code verbs:} commands, one class each. They return values and leave the printing to Gogo. */
@NullMarked
package io.hotverbs.shell.commands;

import org.jspecify.annotations.NullMarked;

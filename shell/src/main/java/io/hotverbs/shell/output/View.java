package io.hotverbs.shell.output;

/** A result that lays itself out for people. */
interface View {
    String toText();
}

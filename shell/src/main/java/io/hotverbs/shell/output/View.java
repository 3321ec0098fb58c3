package io.hotverbs.shell.output;

/** A result that lays itself out for people. */
interface View {
    String toText();

    /** Returns what its JSON is made from. */
    default Object document() {
        return this;
    }
}

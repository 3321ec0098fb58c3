package io.hotverbs.shell;

import java.util.List;
import java.util.Optional;

/** The service through which a prompt helps with typing the commands. */
public interface Assistant {
    /** The session variable that holds the thread of the command in the foreground. Interrupting that ends the command tidily. */
    String RUNNING = ".verbs.running";

    /** The session variable that says whether the user sits at a terminal. Without it, this process's own counts. */
    String HAS_TERMINAL = ".verbs.terminal";

    /** The session variable with the user's home folder. Without it, this process's own counts. */
    String HOME = ".verbs.home";

    /** What may be typed next: these words, and perhaps the name of a file. */
    record Choices(List<String> words, boolean files) {}

    /** Returns what may follow a command and its arguments so far, unless it is not one of these commands. */
    Optional<Choices> choicesAfter(List<String> words, String begun);
}

package io.hotverbs.console.client;

import io.hotverbs.console.protocol.Frame;
import io.hotverbs.console.protocol.Request;
import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.internal.PlainText;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs commands on one runtime after the other, and at a failure has all undo what those changed. */
final class Rollout {
    private static final Duration TIME_TO_UNDO = Duration.ofMinutes(1);

    private final List<Remote> remotes = new ArrayList<>();
    private final List<Remote> begun = new CopyOnWriteArrayList<>();
    private boolean isInterrupted;

    /** All are reached first, so that a mistyped target changes nothing. */
    Rollout(List<String> targets) throws IOException {
        for (String target : targets) {
            Remote remote = Targets.connect(target);
            for (Remote earlier : remotes) {
                if (earlier.file.equals(remote.file)) {
                    throw CommandException.usage(earlier.name + " and " + target + " are the same runtime");
                }
            }
            remotes.add(remote);
        }
    }

    int run(Request request) {
        CtrlC.handle(this::interrupt, TIME_TO_UNDO);
        for (Remote remote : remotes) {
            if (!begin(remote, request)) {
                return rollBack(remote, 1);
            }
            int status = statusOf(remote);
            if (status != 0) {
                return rollBack(remote, status);
            }
            // An earlier one may have failed after its probation.
            for (Remote earlier : begun) {
                if (!earlier.equals(remote) && statusOf(earlier, Frame.of(Frame.Type.CHECK)) != 0) {
                    return rollBack(earlier, 1);
                }
            }
        }
        return 0;
    }

    private synchronized boolean begin(Remote remote, Request request) {
        if (!isInterrupted) {
            say("== " + remote.name);
            begun.add(remote);
            remote.tell(request.toFrame());
        }
        return !isInterrupted;
    }

    private synchronized void interrupt() {
        isInterrupted = true;
        begun.forEach(Remote::interrupt);
    }

    private static int statusOf(Remote remote, Frame... frames) {
        try {
            return remote.ask(frames);
        } catch (CommandException gone) {
            return Attach.report(gone);
        }
    }

    private int rollBack(Remote failed, int status) {
        List<String> stuck = new ArrayList<>();
        for (Remote remote : begun.reversed()) {
            say("== " + remote.name + ": rolling back");
            if (statusOf(remote, Frame.of(Frame.Type.UNDO)) != 0) {
                stuck.add(remote.name);
            }
        }
        say("hotverbs: the rollout has stopped at " + failed.name
                + (stuck.isEmpty()
                        ? ", and was rolled back"
                        : ", and could NOT be rolled back on " + String.join(", ", stuck)));
        return status;
    }

    private static void say(String line) {
        System.err.println(PlainText.of(line));
    }
}

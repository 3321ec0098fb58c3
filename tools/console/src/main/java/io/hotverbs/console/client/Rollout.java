package io.hotverbs.console.client;

import io.hotverbs.console.protocol.Frame;
import io.hotverbs.console.protocol.Request;
import io.hotverbs.console.protocol.SocketFile;
import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.internal.PlainText;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs commands on one runtime after the other, and at a failure has all undo what those changed. */
final class Rollout {
    private static final Duration TIME_TO_UNDO = Duration.ofMinutes(2);
    private static final Duration LONGEST_STANDSTILL = Duration.ofSeconds(20);

    private final Map<SocketFile, String> targets = new LinkedHashMap<>();
    private final List<Remote> begun = new CopyOnWriteArrayList<>();
    private boolean isInterrupted;

    /** All are reached first, so that a mistyped target changes nothing. */
    Rollout(List<String> names) throws IOException {
        for (String name : names) {
            try (Remote remote = Targets.connect(name)) {
                String earlier = targets.put(remote.file, name);
                if (earlier != null) {
                    throw CommandException.usage(earlier + " and " + name + " are the same runtime");
                }
            }
        }
    }

    int run(Request request) {
        CtrlC.handle(this::interrupt, TIME_TO_UNDO);
        for (String target : targets.values()) {
            int status = runStage(target, request);
            if (status != 0) {
                return rollBack(target, status);
            }
            // An earlier one may have failed after its probation.
            for (Remote earlier : begun.subList(0, begun.size() - 1)) {
                if (ask(earlier, Frame.Type.CHECK) != 0) {
                    return rollBack(earlier.name, 1);
                }
            }
        }
        return 0;
    }

    /** It connects anew, since a runtime that stands still by now would run the commands whenever it woke. */
    private int runStage(String target, Request request) {
        say("== " + target);
        try {
            Remote remote = Targets.connect(target);
            begin(remote, request);
            return remote.awaitStatus(LONGEST_STANDSTILL);
        } catch (CommandException failure) {
            return Attach.report(failure);
        } catch (IOException failure) {
            return Attach.report(CommandException.failure(failure.toString()));
        }
    }

    private synchronized void begin(Remote remote, Request request) {
        if (isInterrupted) {
            throw CommandException.failure("interrupted");
        }
        begun.add(remote);
        remote.tell(request.toFrame());
    }

    private synchronized void interrupt() {
        isInterrupted = true;
        begun.forEach(Remote::interrupt);
    }

    private static int ask(Remote remote, Frame.Type question) {
        try {
            remote.tell(Frame.of(question));
            return remote.awaitStatus(LONGEST_STANDSTILL);
        } catch (CommandException gone) {
            return Attach.report(gone);
        }
    }

    private int rollBack(String failed, int status) {
        List<String> stuck = new ArrayList<>();
        for (Remote remote : begun.reversed()) {
            say("== " + remote.name + ": rolling back");
            if (ask(remote, Frame.Type.UNDO) != 0) {
                stuck.add(remote.name);
            }
        }
        say("hotverbs: the rollout has stopped at " + failed
                + (stuck.isEmpty()
                        ? ", and was rolled back"
                        : ", and could NOT be rolled back on " + String.join(", ", stuck)));
        return status;
    }

    private static void say(String line) {
        System.err.println(PlainText.of(line));
    }
}

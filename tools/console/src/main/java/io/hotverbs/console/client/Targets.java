package io.hotverbs.console.client;

import io.hotverbs.console.protocol.SocketFile;
import io.hotverbs.shell.CommandException;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the runtime that a data folder, a process id or the path of a socket names. */
final class Targets {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private Targets() {}

    static Remote connect(String target) throws IOException {
        List<Remote> found = new ArrayList<>();
        for (SocketFile file : socketsOf(target)) {
            if (file.isOwn()) {
                try {
                    tryConnect(target, file, PATIENCE).ifPresent(found::add);
                } catch (IOException refusal) {
                    throw CommandException.failure("cannot attach to " + target + ": " + refusal.getMessage());
                }
            }
        }
        if (found.size() > 1) {
            throw CommandException.usage(target + " has several runtimes; name one of "
                    + found.stream().map(remote -> remote.file.path()).toList());
        }
        if (found.isEmpty()) {
            throw CommandException.failure(whyNone(target));
        }
        return found.getFirst();
    }

    /** Returns nothing for what a dead process has left, and deletes that. */
    static Optional<Remote> tryConnect(String name, SocketFile file, Duration patience) throws IOException {
        try {
            return Optional.of(new Remote(name, file, patience));
        } catch (ConnectException dead) {
            Files.deleteIfExists(file.path());
            return Optional.empty();
        }
    }

    private static boolean isProcessId(String target) {
        return target.matches("[0-9]{1,9}");
    }

    private static List<SocketFile> socketsOf(String target) throws IOException {
        Path path = Path.of(target);
        String key = !isProcessId(target) && !target.isEmpty() && Files.isDirectory(path) ? SocketFile.keyOf(path) : "";
        List<SocketFile> sockets = new ArrayList<>();
        for (SocketFile file : SocketFile.all()) {
            if (isProcessId(target)
                    ? file.pid() == Long.parseLong(target) && file.isInOwnNamespace()
                    : file.folderKey().equals(key) || file.path().equals(path)) {
                sockets.add(file);
            }
        }
        return sockets;
    }

    private static String whyNone(String target) throws IOException {
        for (SocketFile file : socketsOf(target)) {
            Optional<String> user = file.owner().map(UserPrincipal::getName);
            if (user.isPresent()) {
                return "cannot attach to " + target + ": only its own user, " + user.get() + ", can";
            }
        }
        boolean isFolder = !target.isEmpty() && Files.isDirectory(Path.of(target));
        if (!isProcessId(target)) {
            return isFolder
                    ? "no runtime has the data folder " + target
                    : "'" + target + "' is neither a process id nor a folder that this user can see";
        }
        String hint = isFolder ? "; the folder of that name is ./" + target : "";
        return ProcessHandle.of(Long.parseLong(target)).isEmpty()
                ? "there is no process " + target + hint
                : "process " + target
                        + " has no runtime to attach to; behind hotverbs run, a JVM gets one with its first listener or connection"
                        + hint;
    }
}

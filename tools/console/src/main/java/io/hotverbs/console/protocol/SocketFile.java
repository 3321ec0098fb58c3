package io.hotverbs.console.protocol;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The socket of one runtime. Its name says whose it is, so that a client finds it without asking all. It lies in shared memory, which is
 * writable where nothing else is, has a short path, and is the same for a service as for its user's shell.
 *
 * @param folderKey the device and inode of its data folder, which are the same under each of the folder's names
 */
public record SocketFile(Path path, String pidNamespace, long pid, String folderKey) {
    private static final Path FOLDER = Path.of("/dev/shm");
    private static final Path SELF = Path.of("/proc/self");
    private static final String PREFIX = "hotverbs-attach-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "(\\d+)-(\\d{1,9})-(\\w+)-\\w+");
    private static final String NO_FOLDER = "none";

    /** Returns a new name for a runtime of this process. */
    public static SocketFile forThisProcess(@Nullable Path data) throws IOException {
        String namespace = ownNamespace();
        long pid = ProcessHandle.current().pid();
        String key = data == null ? NO_FOLDER : keyOf(data);
        String name = PREFIX
                + String.join(
                        "-",
                        namespace,
                        Long.toString(pid),
                        key,
                        Long.toHexString(ThreadLocalRandom.current().nextLong()));
        return new SocketFile(FOLDER.resolve(name), namespace, pid, key);
    }

    /** Returns those of all users. */
    public static List<SocketFile> all() throws IOException {
        List<SocketFile> found = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(FOLDER)) {
            for (Path file : files) {
                Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
                if (name.matches()) {
                    found.add(new SocketFile(file, name.group(1), Long.parseLong(name.group(2)), name.group(3)));
                }
            }
        }
        return found;
    }

    public static String keyOf(Path folder) throws IOException {
        Map<String, Object> file = Files.readAttributes(folder, "unix:dev,ino");
        return file.get("dev") + "_" + Long.toHexString((Long) requireNonNull(file.get("ino")));
    }

    /** Returns the user of this process. */
    public static UserPrincipal self() throws IOException {
        return Files.getOwner(SELF);
    }

    private static String ownNamespace() throws IOException {
        return Files.readSymbolicLink(SELF.resolve("ns/pid")).toString().replaceAll("\\D", "");
    }

    /** Is false for a process in another container, whose id means nothing here. */
    public boolean isInOwnNamespace() throws IOException {
        return pidNamespace.equals(ownNamespace());
    }

    /** Returns nothing if the file has gone. */
    public Optional<UserPrincipal> owner() throws IOException {
        try {
            return Optional.of(Files.getOwner(path, NOFOLLOW_LINKS));
        } catch (NoSuchFileException gone) {
            return Optional.empty();
        }
    }

    public boolean isOwn() throws IOException {
        return owner().equals(Optional.of(self()));
    }

    /** Deletes what this user's killed processes have left. */
    public static void sweep() throws IOException {
        for (SocketFile file : all()) {
            if (file.isOwn()
                    && file.isInOwnNamespace()
                    && ProcessHandle.of(file.pid).isEmpty()) {
                Files.deleteIfExists(file.path);
            }
        }
    }
}

package io.hotverbs.runtime.launcher;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The folder of {@code --data}, which one runtime at a time may have. It holds code, so it is the user's alone to write. */
record DataFolder(Path path, FileChannel lock) implements AutoCloseable {
    /** The name of the file that marks the folder, and is locked while it is in use. */
    private static final String FORMAT = "format-1";

    /** How many lines Felix writes to describe a bundle. */
    private static final int BUNDLE_INFO_LINES = 6;

    private static final FileAttribute<?> PRIVATE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    static DataFolder open(Path given) throws IOException {
        Path path = given.toAbsolutePath();
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new Refusal("the data folder " + path + " is a file");
        }
        Files.createDirectories(path, PRIVATE);
        Set<PosixFilePermission> rights = Files.getPosixFilePermissions(path);
        if (rights.contains(PosixFilePermission.GROUP_WRITE) || rights.contains(PosixFilePermission.OTHERS_WRITE)) {
            throw new Refusal("other users can write the data folder " + path + "; mend that with chmod go-w");
        }
        requireOurs(path);
        var folder = new DataFolder(path, FileChannel.open(path.resolve(FORMAT), CREATE, WRITE));
        if (folder.lock.tryLock() == null) {
            folder.close();
            throw new Refusal("the data folder " + path
                    + " is in use by another runtime; hotverbs attach opens the shell of that");
        }
        Files.createDirectories(folder.providers(), PRIVATE);
        Files.createDirectories(folder.config(), PRIVATE);
        folder.dropHalfInstalledBundles();
        return folder;
    }

    private static void requireOurs(Path path) throws IOException {
        try (Stream<Path> files = Files.list(path)) {
            List<String> names = files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> !Set.of("providers", "config", "lost+found").contains(name))
                    .toList();
            if (!names.isEmpty() && !names.contains(FORMAT)) {
                throw new Refusal(
                        names.stream().anyMatch(name -> name.matches("format-\\d+"))
                                ? "the data folder " + path + " is from a later Hotverbs"
                                : path + " is no data folder, and has other files in it; name a new or empty one");
            }
        }
    }

    /** A kill can leave these, and Felix would print a stack trace for each at every start. */
    private void dropHalfInstalledBundles() throws IOException {
        try (DirectoryStream<Path> bundles =
                Files.newDirectoryStream(Files.createDirectories(path.resolve("felix")), "bundle[1-9]*")) {
            for (Path bundle : bundles) {
                Path info = bundle.resolve("bundle.info");
                if (!Files.exists(info)
                        || Files.readAllLines(info, StandardCharsets.ISO_8859_1).size() < BUNDLE_INFO_LINES) {
                    Storage.delete(bundle);
                }
            }
        }
    }

    Path config() {
        return path.resolve("config");
    }

    /** With this, a runtime needs to write nowhere else. */
    Path temporary() throws IOException {
        return Files.createDirectories(path.resolve("tmp"), PRIVATE);
    }

    Path providers() {
        return path.resolve("providers");
    }

    /** Returns whether the bundles in it are those of this installation. */
    boolean isFrom(String fingerprint) throws IOException {
        return Files.exists(installation()) && Files.readString(installation()).equals(fingerprint);
    }

    void markAsFrom(String fingerprint) throws IOException {
        if (!isFrom(fingerprint)) {
            Files.writeString(installation(), fingerprint);
        }
    }

    private Path installation() {
        return path.resolve("installation");
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}

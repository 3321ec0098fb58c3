package io.hotverbs.runtime.launcher;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * A private temporary folder. Its owner holds a lock on a file in it, which the system releases however the process
 * ends, so any other runtime can tell an abandoned folder from one in use and remove it.
 */
record Storage(Path folder, FileChannel lock) implements AutoCloseable {
    private static final String PREFIX = "hotverbs-runtime-";
    private static final String LOCK = "owner.lock";

    static Storage create(Path parent) throws IOException {
        Path folder = Files.createTempDirectory(parent, PREFIX);
        // Locked before it gets its name, or a runtime that starts beside this one might sweep it.
        Path unnamed = folder.resolve(LOCK + ".new");
        FileChannel lock = FileChannel.open(unnamed, CREATE_NEW, WRITE);
        lock.lock();
        Files.move(unnamed, folder.resolve(LOCK));
        Storage storage = new Storage(folder, lock);
        storage.sweepOthers();
        return storage;
    }

    /** Removes this folder, and that of a peer that was killed meanwhile. */
    @Override
    public void close() throws IOException {
        try (lock) {
            sweepOthers();
            delete(folder);
        }
    }

    private void sweepOthers() throws IOException {
        try (DirectoryStream<Path> folders =
                Files.newDirectoryStream(requireNonNull(folder.getParent()), PREFIX + "*")) {
            for (Path other : folders) {
                if (!other.equals(folder)) {
                    deleteIfAbandoned(other);
                }
            }
        }
    }

    private void deleteIfAbandoned(Path other) {
        try {
            if (Files.isDirectory(other, NOFOLLOW_LINKS)
                    && Files.getOwner(other, NOFOLLOW_LINKS).equals(Files.getOwner(folder))) {
                try (FileChannel file = FileChannel.open(other.resolve(LOCK), WRITE)) {
                    if (file.tryLock() != null) {
                        delete(other);
                    }
                }
            }
        } catch (IOException | UncheckedIOException inFlux) {
            // Another runtime is making or removing it at this moment.
        }
    }

    /** Deletes the lock last, so that a deletion that is cut short can be finished by the next sweep. */
    static void delete(Path folder) throws IOException {
        Path lock = folder.resolve(LOCK);
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                if (!file.equals(lock)) {
                    Files.delete(file);
                }
            }
        }
        Files.deleteIfExists(lock);
        Files.delete(folder);
    }
}

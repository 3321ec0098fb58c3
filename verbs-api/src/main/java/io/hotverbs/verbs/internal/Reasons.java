package io.hotverbs.verbs.internal;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileLockInterruptionException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Says why something has failed. Many of the JDK's exceptions have no message, or only a path. */
public final class Reasons {
    private Reasons() {}

    public static String of(Throwable failure) {
        return switch (failure) {
            case InterruptedException _, ClosedByInterruptException _, FileLockInterruptionException _ -> "interrupted";
            case ClosedChannelException _ -> "it has been closed";
            case FileSystemException file when file.getReason() == null -> file.getMessage() + ": " + kindOf(file);
            case OutOfMemoryError _ ->
                "the JVM is out of memory (" + failure.getMessage() + "); its heap may have "
                        + (Runtime.getRuntime().maxMemory() >> 20) + " MiB, which -Xmx raises";
            case EOFException _ when failure.getMessage() == null -> "it ends too early";
            default -> requireNonNullElse(failure.getMessage(), failure.toString());
        };
    }

    private static String kindOf(FileSystemException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _ -> "it exists already";
            case NotDirectoryException _ -> "it is no folder";
            default -> failure.getClass().getSimpleName();
        };
    }
}

package io.hotverbs.traffic.file;

import io.hotverbs.traffic.WorkloadException;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Says in words what the file exceptions say by their class. */
public final class FileErrors {
    private FileErrors() {}

    public static WorkloadException cannot(String action, Object file, IOException failure) {
        String reason = switch (failure) {
            case NoSuchFileException _ -> "no such file or folder";
            case ClosedByInterruptException _ -> "interrupted";
            case AccessDeniedException _ -> "permission denied";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        };
        return new WorkloadException("cannot " + action + " " + file + ": " + reason, failure);
    }
}

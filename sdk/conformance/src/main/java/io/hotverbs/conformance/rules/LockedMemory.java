package io.hotverbs.conformance.rules;

import io.hotverbs.conformance.rig.NotChecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** How much memory Linux lets this process lock. */
final class LockedMemory {
    private static final long LARGEST_TO_EXCEED = 1L << 30;
    private static final long CAP_IPC_LOCK = 1L << 14;

    private LockedMemory() {}

    /** Returns the limit in bytes, if there is one that binds this process and is small enough to exceed. */
    static OptionalLong limit() {
        boolean exempt = (Long.parseUnsignedLong(field("status", "CapEff:"), 16) & CAP_IPC_LOCK) != 0;
        String bytes = field("limits", "Max locked memory");
        return exempt || bytes.equals("unlimited") || Long.parseLong(bytes) > LARGEST_TO_EXCEED
                ? OptionalLong.empty()
                : OptionalLong.of(Long.parseLong(bytes));
    }

    private static String field(String file, String label) {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self", file))) {
            String line = lines.filter(candidate -> candidate.startsWith(label))
                    .findFirst()
                    .orElseThrow();
            return line.substring(label.length()).strip().split("\\s+", 2)[0];
        } catch (IOException unreadable) {
            throw new NotChecked(NotChecked.Why.NOT_RUN, "the limit of locked memory cannot be read: " + unreadable);
        }
    }
}

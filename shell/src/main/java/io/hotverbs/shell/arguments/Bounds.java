package io.hotverbs.shell.arguments;

import io.hotverbs.shell.CommandException;
import java.time.Duration;

/** Range checks, which picocli lacks. */
public final class Bounds {
    private Bounds() {}

    /** Returns the value of a flag, or refuses it as wrong usage if it lies outside {@code min} to {@code max}. */
    public static <T extends Comparable<T>> T check(String flag, T value, T min, T max) {
        if (value.compareTo(min) < 0 || value.compareTo(max) > 0) {
            throw CommandException.usage(flag + " must be from " + min + " to " + max + ", not " + value);
        }
        return value;
    }

    /** Returns a flag's seconds, which may be from a millisecond to a day. */
    public static Duration seconds(String flag, double seconds) {
        return Duration.ofNanos(Math.round(check(flag, seconds, 0.001, 86_400.0) * 1e9));
    }
}

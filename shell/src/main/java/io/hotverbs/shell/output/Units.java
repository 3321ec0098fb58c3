package io.hotverbs.shell.output;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Writes values for people, the same in every locale. */
final class Units {
    private static final List<String> BINARY = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private Units() {}

    static String bytes(long bytes) {
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10;
        long unit = 1L << (10 * power);
        return decimal((double) bytes / unit, bytes % unit == 0 ? 0 : 1) + " " + BINARY.get(power);
    }

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String decimal(double value, int places) {
        return String.format(Locale.ROOT, "%." + places + "f", value);
    }

    static double micros(Duration time) {
        return time.toNanos() / 1e3;
    }

    static String time(double micros) {
        if (micros >= 1e6) {
            return decimal(micros / 1e6, 1) + " s";
        }
        return micros >= 1e3 ? decimal(micros / 1e3, 2) + " ms" : decimal(micros, micros < 10 ? 3 : 0) + " us";
    }

    static String time(Duration time) {
        return time(micros(time));
    }

    static String rate(double gbPerS) {
        return gbPerS >= 1 ? decimal(gbPerS, 2) + " GB/s" : decimal(gbPerS * 1e3, 1) + " MB/s";
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}

package io.hotverbs.shell.arguments;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time such as {@code 200us}, {@code 1.5ms} or {@code 1s}. Only zero may go without a unit. */
public final class DelayConverter implements ITypeConverter<Duration> {
    private static final Pattern TIME = Pattern.compile("(?<number>\\d+(?:\\.\\d+)?) *(?<unit>us|ms|s)");
    private static final Duration LONGEST = Duration.ofSeconds(10);

    @Override
    public Duration convert(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        Matcher time = TIME.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!time.matches()) {
            throw new TypeConversionException("'" + text + "' is not a time such as 200us, 5ms or 1s");
        }
        double unitNs = switch (time.group("unit")) {
            case "us" -> 1e3;
            case "ms" -> 1e6;
            default -> 1e9;
        };
        Duration delay = Duration.ofNanos(Math.round(Double.parseDouble(time.group("number")) * unitNs));
        if (delay.compareTo(LONGEST) > 0) {
            throw new TypeConversionException("'" + text + "' is longer than " + LONGEST.toSeconds() + "s");
        }
        return delay;
    }
}

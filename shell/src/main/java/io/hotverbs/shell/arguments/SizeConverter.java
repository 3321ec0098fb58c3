package io.hotverbs.shell.arguments;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a number of bytes such as {@code 64}, {@code 4k} or {@code 1.5MiB}. Every unit is a power of 1024. */
public final class SizeConverter implements ITypeConverter<Long> {
    private static final Pattern SIZE = Pattern.compile("(?<number>\\d+(?:\\.\\d+)?) *(?:(?<prefix>[kmgt])i?)?b?");
    private static final String PREFIXES = "kmgt";

    @Override
    public Long convert(String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw new TypeConversionException("'" + text + "' is not a size such as 64, 4k or 1MiB");
        }
        String prefix = size.group("prefix");
        long unit = prefix == null ? 1 : 1L << (10 * (PREFIXES.indexOf(prefix) + 1));
        try {
            return new BigDecimal(size.group("number"))
                    .multiply(BigDecimal.valueOf(unit))
                    .longValueExact();
        } catch (ArithmeticException inexact) {
            throw new TypeConversionException("'" + text + "' is too large or not a whole number of bytes");
        }
    }
}

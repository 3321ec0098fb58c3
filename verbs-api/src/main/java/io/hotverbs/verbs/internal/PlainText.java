package io.hotverbs.verbs.internal;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps names and paths from moving the cursor, breaking a line or reversing it. */
public final class PlainText {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]");

    private PlainText() {}

    /** Returns the text with each control character written as its escape, in the form that JSON reads too. */
    public static String of(String text) {
        return CONTROL.matcher(text)
                .replaceAll(control -> Matcher.quoteReplacement(
                        "\\u" + HexFormat.of().toHexDigits(control.group().charAt(0))));
    }

    /** The same for what a path or a failure says of itself. */
    public static String of(@Nullable Object value) {
        return of(String.valueOf(value));
    }
}

package io.hotverbs.verbs.internal;

import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.verbs.VerbsException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes typed values out of configuration properties, whatever their letter case, type or surrounding spaces. */
public final class SettingsReader {
    /** Properties that Configuration Admin, its agents and Declarative Services add. */
    private static final Pattern FOREIGN = Pattern.compile("(service\\.|component\\.|osgi\\.|felix\\.|\\.|:).*");

    private final Map<String, String> unread = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> known = new ArrayList<>();

    public SettingsReader(Map<String, ?> properties) {
        properties.forEach((key, value) -> unread.put(key, textOf(value)));
    }

    private static String textOf(Object value) {
        return switch (value) {
            case Object[] array -> Arrays.toString(array);
            case int[] array -> Arrays.toString(array);
            default -> value.toString().strip();
        };
    }

    /** Configuration Admin may hold a list as such, and its text then has brackets. */
    public static List<String> items(String list) {
        return Pattern.compile("[\\s,\\[\\]]+")
                .splitAsStream(list)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    public static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** The parser refuses a text by returning null or throwing {@link IllegalArgumentException}. */
    public <T> Optional<T> optional(String key, String expected, Function<String, @Nullable T> parser) {
        known.add(key);
        String text = unread.remove(key);
        if (text == null) {
            return Optional.empty();
        }
        String complaint = key + " must be " + expected + ", not '" + PlainText.of(text) + "'";
        try {
            return Optional.of(
                    Optional.ofNullable(parser.apply(text)).orElseThrow(() -> new VerbsException(EINVAL, complaint)));
        } catch (IllegalArgumentException unreadable) {
            throw new VerbsException(EINVAL, complaint, unreadable);
        }
    }

    public <T> T required(String key, String expected, Function<String, @Nullable T> parser) {
        return optional(key, expected, parser)
                .orElseThrow(
                        () -> new VerbsException(EINVAL, key + " is missing; it must be " + expected + othersGiven()));
    }

    /** Reads one of an enum's names. Without a fallback the setting is required. */
    public <E extends Enum<E>> E choice(String key, Class<E> type, @Nullable E fallback) {
        String expected =
                Stream.of(type.getEnumConstants()).map(SettingsReader::nameOf).collect(Collectors.joining(" or "));
        Function<String, @Nullable E> parser = text -> Enum.valueOf(type, text.toUpperCase(Locale.ROOT));
        return fallback == null
                ? required(key, expected, parser)
                : optional(key, expected, parser).orElse(fallback);
    }

    public boolean flag(String key, boolean fallback) {
        return optional(
                        key,
                        "true or false",
                        text -> Map.of("true", true, "false", false).get(text.toLowerCase(Locale.ROOT)))
                .orElse(fallback);
    }

    /** Reads a whole number of some unit of time, up to a year. */
    public Duration time(String key, ChronoUnit unit, long least, long fallback) {
        long most = ChronoUnit.YEARS.getDuration().dividedBy(unit.getDuration());
        return Duration.of(
                optional(key, "a whole number from " + least + " to " + most, text -> {
                            long count = Long.parseLong(text);
                            return count >= least && count <= most ? count : null;
                        })
                        .orElse(fallback),
                unit);
    }

    private List<String> unreadKeys() {
        return unread.keySet().stream()
                .filter(key -> !FOREIGN.matcher(key).matches())
                .map(PlainText::of)
                .toList();
    }

    /** One of them may be the missing one, misspelt. */
    private String othersGiven() {
        return unreadKeys().isEmpty() ? "" : " (there is " + String.join(", ", unreadKeys()) + ")";
    }

    public void refuseTheRest() {
        if (!unreadKeys().isEmpty()) {
            throw new VerbsException(
                    EINVAL,
                    "there is no setting '" + unreadKeys().getFirst() + "'; there are " + String.join(", ", known));
        }
    }
}

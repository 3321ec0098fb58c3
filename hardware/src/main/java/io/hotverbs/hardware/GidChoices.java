package io.hotverbs.hardware;

import java.util.Map;
import java.util.Arrays;
import java.util.TreeMap;
import io.hotverbs.verbs.Errno;
import java.util.regex.Matcher;
import io.hotverbs.verbs.VerbsException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which slot is each card's own address, where somebody has said so. The setting is a list of {@code NAME=INDEX}. */
record GidChoices(Map<String, Integer> byCard) {
    static final GidChoices NONE = new GidChoices(Map.of());

    private static final String SETTING = "gids";
    private static final Pattern CHOICE = Pattern.compile("([^=]+)=(\\d{1,3})");
    private static final Pattern FOREIGN = Pattern.compile("(service\\.|component\\.|osgi\\.|felix\\.|\\.|:).*");

    static GidChoices parse(Map<String, Object> settings) {
        Map<String, Integer> byCard = new TreeMap<>();
        settings.forEach((key, value) -> {
            if (key.equalsIgnoreCase(SETTING)) {
                String text = value instanceof Object[] array ? Arrays.toString(array) : value.toString();
                Pattern.compile("[\\s,\\[\\]]+").splitAsStream(text.replaceAll("\\s*=\\s*", "=")).filter(item -> !item.isEmpty()).forEach(item -> {
                    Matcher choice = CHOICE.matcher(item);
                    if (!choice.matches()) { throw new VerbsException(Errno.EINVAL, SETTING + " must be a list such as mlx5_0=3, and has '" + item + "'"); }
                    byCard.put(choice.group(1), Integer.valueOf(choice.group(2)));
                });
            } else if (!FOREIGN.matcher(key).matches()) {
                throw new VerbsException(Errno.EINVAL, "there is no setting '" + key + "'; there is " + SETTING);
            }
        });
        return new GidChoices(byCard);
    }

    /** Returns -1 if nobody has chosen. */
    int of(String card) { return byCard.getOrDefault(card, -1); }

    GidChoices with(String card, @Nullable Integer index) {
        Map<String, Integer> changed = new TreeMap<>(byCard);
        changed.compute(card, (_, _) -> index);
        return new GidChoices(changed);
    }

    Map<String, Object> toSettings() { return Map.of(SETTING, byCard.entrySet().stream().map(Object::toString).toArray(String[]::new)); }
}

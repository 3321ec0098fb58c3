package io.hotverbs.hardware;

import io.hotverbs.verbs.internal.SettingsReader;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Which slot is each card's own address, where somebody has said so. The setting is a list of {@code NAME=INDEX}. */
record GidChoices(Map<String, Integer> byCard) {
    static final GidChoices NONE = new GidChoices(Map.of());

    private static final String SETTING = "gids";
    private static final Pattern CHOICE = Pattern.compile("([^=]+)=(\\d{1,3})");

    @ObjectClassDefinition(pid = Hardware.PID, name = "Hotverbs real cards")
    @interface Metatype {
        @AttributeDefinition(required = false, description = "The GID slot that a card goes by, as NAME=INDEX.")
        String[] gids();
    }

    static GidChoices parse(Map<String, Object> settings) {
        var reader = new SettingsReader(settings);
        GidChoices choices = reader.optional(SETTING, "a list such as mlx5_0=3", GidChoices::parseList)
                .orElse(NONE);
        reader.refuseTheRest();
        return choices;
    }

    private static @Nullable GidChoices parseList(String text) {
        GidChoices choices = NONE;
        for (String item : SettingsReader.items(text.replaceAll("\\s*=\\s*", "="))) {
            Matcher choice = CHOICE.matcher(item);
            if (!choice.matches()) {
                return null;
            }
            choices = choices.with(choice.group(1), Integer.valueOf(choice.group(2)));
        }
        return choices;
    }

    /** Returns -1 if nobody has chosen. */
    int of(String card) {
        return byCard.getOrDefault(card, -1);
    }

    GidChoices with(String card, @Nullable Integer index) {
        Map<String, Integer> changed = new TreeMap<>(byCard);
        changed.compute(card, (_, _) -> index);
        return new GidChoices(changed);
    }

    Map<String, Object> toSettings() {
        return Map.of(SETTING, byCard.entrySet().stream().map(Object::toString).toArray(String[]::new));
    }
}

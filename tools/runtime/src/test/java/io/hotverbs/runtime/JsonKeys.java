package io.hotverbs.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import java.util.Set;
import java.util.TreeSet;

/** The keys that commands have printed, as paths such as {@code verbs:match .verdicts[].won}, and their types. */
final class JsonKeys {
    private final Set<String> keys = new TreeSet<>();

    void add(String path, JsonElement value) {
        if (value.isJsonObject()) {
            // A key with a colon is a card's address, which differs from run to run.
            value.getAsJsonObject()
                    .asMap()
                    .forEach((key, member) -> add(path + "." + (key.contains(":") ? "GID" : key), member));
        } else if (value.isJsonArray()) {
            value.getAsJsonArray().forEach(element -> add(path + "[]", element));
        } else if (value instanceof JsonPrimitive plain) {
            keys.add(path + (plain.isNumber() ? " is a number" : plain.isBoolean() ? " is a boolean" : " is a string"));
        }
        keys.add(path);
    }

    void assertInclude(JsonKeys released) {
        assertThat(released.keys)
                .isNotEmpty()
                .filteredOn(key -> !keys.contains(key))
                .as("what only the release prints")
                .isEmpty();
    }
}

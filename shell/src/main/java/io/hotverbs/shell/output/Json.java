package io.hotverbs.shell.output;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonSerializer;
import io.hotverbs.conformance.Outcome;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.internal.PlainText;
import java.lang.reflect.Field;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;

/** Writes results as JSON: one line, with keys in snake case. */
public final class Json {
    private static final Gson GSON = new GsonBuilder()
            .setFieldNamingStrategy(Json::keyOf)
            .serializeNulls()
            .disableHtmlEscaping()
            .registerTypeAdapter(Gid.class, as(Gid::toString))
            .registerTypeAdapter(Instant.class, as(Instant::toString))
            .registerTypeAdapter(Duration.class, as(Units::micros))
            .registerTypeAdapter(DeviceState.class, as(Units::word))
            .registerTypeAdapter(SwapRecord.Cause.class, as(Units::word))
            .registerTypeAdapter(Outcome.class, as(Units::word))
            .registerTypeAdapter(Counters.class, as(Counters::byName))
            .create();

    private Json() {}

    /** A duration, such as a swap's pause, is a number with its unit in the key. */
    private static String keyOf(Field field) {
        String key = FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES.translateName(field);
        return field.getType() == Duration.class ? key + "_us" : key;
    }

    private static <T> JsonSerializer<T> as(Function<T, Object> form) {
        return (value, _, json) -> json.serialize(form.apply(value));
    }

    /** Returns the document for what a command returned. */
    public static String of(Object result) {
        // A result that only wraps a list is written as that list.
        Object document = switch (result) {
            case Descriptions info -> info.devices();
            case Manual help -> help.commands();
            case QueuePairList qps -> qps.pairs();
            case Statistics stats -> stats.devices();
            case Top top -> top.devices();
            default -> result;
        };
        // Gson leaves DEL and the 8-bit control characters as they are.
        return PlainText.of(GSON.toJson(document));
    }
}

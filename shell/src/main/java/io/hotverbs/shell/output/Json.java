package io.hotverbs.shell.output;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import io.hotverbs.conformance.Outcome;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.admin.SwapReport;
import io.hotverbs.verbs.internal.PlainText;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Writes results as JSON: one line, with keys in snake case. */
public final class Json {
    private static final Gson GSON = new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .serializeNulls()
            .disableHtmlEscaping()
            .registerTypeAdapter(Gid.class, (JsonSerializer<Gid>) (gid, _, _) -> new JsonPrimitive(gid.toString()))
            .registerTypeAdapter(
                    Instant.class, (JsonSerializer<Instant>) (time, _, _) -> new JsonPrimitive(time.toString()))
            .registerTypeAdapter(DeviceState.class, (JsonSerializer<DeviceState>)
                    (state, _, _) -> new JsonPrimitive(Units.word(state)))
            .registerTypeAdapter(
                    SwapReport.class, (JsonSerializer<SwapReport>) (swap, _, json) -> json.serialize(new Swap(swap)))
            .registerTypeAdapter(
                    Outcome.class, (JsonSerializer<Outcome>) (outcome, _, _) -> new JsonPrimitive(Units.word(outcome)))
            .registerTypeAdapter(
                    Counters.class, (JsonSerializer<Counters>) (counters, _, json) -> json.serialize(counters.byName()))
            .registerTypeAdapter(SwapRecord.class, (JsonSerializer<SwapRecord>)
                    (swap, _, json) -> json.serialize(new PastSwap(swap)))
            .create();

    /** A swap whose pause is a number with its unit in the key. */
    record Swap(String device, @Nullable String from, String to, double pauseUs, int queuePairs, boolean dryRun) {
        Swap(SwapReport swap) {
            this(swap.device(), swap.from(), swap.to(), Units.micros(swap.pause()), swap.queuePairs(), swap.dryRun());
        }
    }

    record PastSwap(
            String time,
            String device,
            String cause,
            @Nullable String from,
            String to,
            double pauseUs,
            @Nullable String failure) {
        PastSwap(SwapRecord swap) {
            this(
                    swap.time().toString(),
                    swap.device(),
                    Units.word(swap.cause()),
                    swap.from(),
                    swap.to(),
                    Units.micros(swap.pause()),
                    swap.failure());
        }
    }

    private Json() {}

    /** Returns the document for what a command returned. */
    public static String of(Object result) {
        // Gson leaves DEL and the 8-bit control characters as they are.
        return PlainText.of(GSON.toJson(result instanceof View view ? view.document() : result));
    }
}

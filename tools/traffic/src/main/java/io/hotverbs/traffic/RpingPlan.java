package io.hotverbs.traffic;

import io.hotverbs.verbs.QueuePairAttributes;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code rping}.
 *
 * @param count how many pings a client sends
 * @param validates whether a client compares what comes back
 * @param texts gets the text of each ping, unless it is null
 */
public record RpingPlan(
        int size,
        long count,
        boolean validates,
        QueuePairAttributes path,
        @Nullable Consumer<String> texts) {

    /** Enough for the heading of any ping. */
    public static final int MIN_SIZE = 32;

    public static final int MAX_SIZE = 65_535;
}

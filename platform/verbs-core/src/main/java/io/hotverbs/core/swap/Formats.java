package io.hotverbs.core.swap;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The format in which the transport or an extension writes its part of a checkpoint, and those that it reads. */
public record Formats(String writes, List<String> reads) {
    /** Reads the attributes {@code writes} and {@code reads}. Without them a part is in its first format, {@code NAME.1}. */
    static Formats of(String name, Map<String, Object> attributes) {
        String writes = attributes.getOrDefault("writes", name + ".1").toString();
        List<String> reads = Manifests.list(attributes, "reads");
        return new Formats(writes, reads.isEmpty() ? List.of(writes) : reads);
    }

    /** Returns why {@code reader}, which has these formats, cannot restore what was written with {@code earlier}. */
    Optional<String> objectionTo(Formats earlier, String reader) {
        return reads.contains(earlier.writes)
                ? Optional.empty()
                : Optional.of(
                        reader + " reads the formats " + reads + ", and the device's state is in " + earlier.writes);
    }
}

package io.hotverbs.itest.simulation;

import java.util.List;
import java.util.Map;

/** How large a program's requests are. */
public enum Scale {
    /** Many of a few packets each. */
    SMALL(200, 200_000),

    /** A few that are often large enough for TID RDMA, on cards that have few resources for it. */
    TID_SIZED(3_000, 3_000_000);

    static final int PAGE_BYTES = 4096;
    static final int SEGMENT_BYTES = 64 * PAGE_BYTES;

    /** A TID READ's own timeout is up to 64 of these. */
    final long patienceNs;

    final int mostRounds;

    Scale(int patienceInTimeouts, int mostRounds) {
        this.patienceNs = (long) patienceInTimeouts * Weather.TIMEOUT_NS;
        this.mostRounds = mostRounds;
    }

    Map<String, String> cardOptions(Dice dice) {
        if (this == SMALL) {
            return Map.of();
        }
        return Map.of(
                "contexts", "1",
                "tid.entries", dice.oneOf(List.of("64", "128", "2048")),
                "tid.flows", dice.oneOf(List.of("1", "2", "32")),
                "page.runs", dice.oneOf(List.of("512", "1", "3,61", "5,2,17")),
                "tid.generation", dice.oneOf(List.of("5", "1048573")));
    }
}

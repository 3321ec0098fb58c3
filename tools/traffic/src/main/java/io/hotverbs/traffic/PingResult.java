package io.hotverbs.traffic;

/**
 * A run of pings.
 *
 * @param bytes the payload, both ways together
 * @param validated whether this side compared the data, and found it right
 */
public record PingResult(
        String tool,
        String peer,
        long iterations,
        long bytes,
        double seconds,
        double usPerIteration,
        boolean validated,
        int swaps) {}

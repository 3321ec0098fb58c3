package io.hotverbs.traffic;

/**
 * What a soak saw.
 *
 * @param messages requests that completed
 * @param loadersLeaked class loaders of retired providers that garbage collection could not free
 */
public record SoakResult(
        long messages,
        long bytes,
        long lost,
        long duplicated,
        long reordered,
        long corrupt,
        int swaps,
        double pauseUsP50,
        double pauseUsP99,
        int loadersLeaked,
        long tidSegments,
        long tidResends,
        long tidResyncs,
        long seed,
        double seconds) {
    /** Returns whether nothing went wrong. */
    public boolean passed() {
        return lost == 0 && duplicated == 0 && reordered == 0 && corrupt == 0 && loadersLeaked == 0;
    }
}

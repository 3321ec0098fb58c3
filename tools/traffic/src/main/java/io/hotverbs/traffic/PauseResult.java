package io.hotverbs.traffic;

import java.util.List;

/**
 * What swaps cost a consumer.
 *
 * @param gapUsP50 for each swap, the longest time without a completion from its request to a second after its cut; of
 *     those, the median
 * @param lostMsP50 for each swap, the work that was not done in the same time, in milliseconds of the rate before; of those, the median
 * @param mmsgPerS the median rate in the half second before a swap
 * @param recovery the median ratio to that of the rate from 0.8 to 1 s after the cut
 */
public record PauseResult(
        String model,
        int queuePairs,
        int swaps,
        double pauseUsP50,
        double pauseUsMax,
        double gapUsP50,
        double gapUsMax,
        double lostMsP50,
        double lostMsMax,
        double mmsgPerS,
        double recovery,
        Timeline lastSwap) {
    /** The rate in slices of time around one swap. {@code cut} is the index of the slice in which that ended. */
    public record Timeline(long sliceMs, int cut, List<Double> mmsgPerS) {}
}

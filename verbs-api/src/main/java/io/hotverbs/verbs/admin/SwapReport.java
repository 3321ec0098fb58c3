package io.hotverbs.verbs.admin;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A finished swap.
 *
 * @param device the device's name
 * @param from the old provider as {@code NAME:VERSION}, with {@code +} and its extension if it had one; or null if the
 *     device had none
 * @param to the new provider, in the same form
 * @param pause the time from closing the gate to opening it, during which posts and polls waited
 * @param queuePairs how many queue pairs were carried over
 * @param dryRun whether it only could have been made, and the device is as it was
 */
public record SwapReport(
        String device, @Nullable String from, String to, Duration pause, int queuePairs, boolean dryRun) {}

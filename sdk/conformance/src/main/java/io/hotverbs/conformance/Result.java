package io.hotverbs.conformance;

import org.jspecify.annotations.Nullable;

/**
 * What one check found.
 *
 * @param rule the rule's number
 * @param title what the rule says
 * @param outcome how the check ended
 * @param reason why it did not pass, or null if it did
 */
public record Result(
        int rule, String title, Outcome outcome, @Nullable String reason) {}

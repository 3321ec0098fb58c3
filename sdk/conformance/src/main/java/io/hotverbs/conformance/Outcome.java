package io.hotverbs.conformance;

import io.hotverbs.verbs.Capability;

/** How a check ended. */
public enum Outcome {
    /** The device kept the rule. */
    PASSED,
    /** The device broke the rule. */
    FAILED,
    /** The rule is about a {@link Capability} that the device does not advertise. */
    SKIPPED,
    /** The shape of the API leaves no way to break the rule, so nothing was tried. */
    UNBREAKABLE,
    /** The rule applies, but trying it needs something that was not given, such as an {@link Operator}. */
    NOT_RUN
}

package io.hotverbs.verbs;

import org.osgi.annotation.versioning.ConsumerType;

/** Receives completions from {@link CompletionQueue#poll}. */
@ConsumerType
@FunctionalInterface
public interface CompletionHandler {
    /** Takes one completion. The object is reused when this returns, so copy out what you keep. */
    void onCompletion(Completion completion);
}

package io.hotverbs.verbs;

import org.osgi.annotation.versioning.ProviderType;

/**
 * A reusable list of requests, each with any number of buffers, posted under one lock and one doorbell. It allocates
 * only when it grows past its largest size so far. One thread uses it at a time.
 *
 * <p>Arguments are checked as they are added. A refusal drops the request being built and keeps those before it.
 */
@ProviderType
public interface Batch {
    /** Returns how many requests have been added and not yet posted. */
    int pending();

    /**
     * Posts the pending requests in order, as many as the queue takes. The rest stay pending for the next call.
     *
     * @return whether none is left
     * @throws VerbsException {@code EINVAL} if the queue pair's state takes no such request, and then all stay pending; or if a real card refuses the first, which is then dropped
     */
    boolean post();

    /** Forgets the pending requests. */
    void clear();
}

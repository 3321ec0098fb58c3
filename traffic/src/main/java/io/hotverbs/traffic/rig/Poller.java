package io.hotverbs.traffic.rig;

import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import java.time.Duration;

/** Polls a completion queue in a loop that turns a failed completion, an interrupt or a long silence into a failure. */
public final class Poller {
    private static final int BATCH = 32;
    private static final int EMPTY_POLLS_PER_CHECK = 1024;

    private final CompletionQueue queue;
    private final CompletionHandler checked;
    private final long patienceNs;
    private long emptyPolls;
    private long silentSinceNs;

    public Poller(CompletionQueue queue, Duration patience, CompletionHandler handler) {
        this.queue = queue;
        this.patienceNs = patience.toNanos();
        this.checked = completion -> {
            if (!completion.succeeded()) {
                throw new WorkloadException(completion.explain());
            }
            handler.onCompletion(completion);
        };
    }

    public void poll() {
        if (queue.poll(BATCH, checked) > 0) {
            emptyPolls = 0;
        } else if (++emptyPolls % EMPTY_POLLS_PER_CHECK == 0) {
            onSilence();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // the other side may be waiting for this very core
    private void onSilence() {
        Waits.checkInterrupt();
        if (emptyPolls == EMPTY_POLLS_PER_CHECK) {
            silentSinceNs = System.nanoTime();
        } else if (System.nanoTime() - silentSinceNs > patienceNs) {
            throw new WorkloadException("the other side has not answered for " + patienceNs / 1_000_000_000 + " s");
        }
        Thread.yield();
    }
}

package io.hotverbs.core.handle;

import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.core.progress.Shard;
import io.hotverbs.verbs.Batch;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.WorkRequest;
import java.util.Arrays;

/** The list behind both kinds of batch. */
abstract class BatchHandle implements Batch {
    private final DriverHandle queue;

    private WorkRequest[] requests = {};
    private int first;
    private int end;

    /** For a request that a real card refuses. */
    final Runnable dropFirst = () -> first++;

    BatchHandle(DriverHandle queue) {
        this.queue = queue;
    }

    /** Called under the gate. Returns the index of the first request that was not taken. */
    abstract int post(WorkRequest[] list, int from, int to);

    @Override
    public boolean post() {
        Shard locked = queue.lock();
        try {
            first = post(requests, first, end);
        } finally {
            locked.gate.unlock();
        }
        return first == end;
    }

    @Override
    public final int pending() {
        return end - first;
    }

    @Override
    public final void clear() {
        first = end = 0;
    }

    /** Returns the request to fill in. It becomes pending at {@link #keep}, so a refusal before that drops it. */
    final WorkRequest draft() {
        if (first == end) {
            clear();
        } else if (end == requests.length && first >= pending()) {
            moveToFront();
        }
        if (end == requests.length) {
            requests = Arrays.copyOf(requests, Math.max(4, 2 * end));
            for (int i = end; i < requests.length; i++) {
                requests[i] = new WorkRequest();
            }
        }
        return requests[end];
    }

    private void moveToFront() {
        for (int i = first; i < end; i++) {
            WorkRequest posted = requests[i - first];
            requests[i - first] = requests[i];
            requests[i] = posted;
        }
        end -= first;
        first = 0;
    }

    /** Makes the newest request a draft again. */
    final WorkRequest reopen() {
        if (first == end) {
            throw new VerbsException(EINVAL, "the batch has no pending request to add data to");
        }
        return requests[--end];
    }

    final WorkRequest newest() {
        return requests[end - 1];
    }

    final void keep() {
        end++;
    }
}

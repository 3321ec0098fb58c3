package io.hotverbs.core.handle;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queues that a queue pair uses besides its own. */
record UsedQueues(
        CompletionQueueHandle sends,
        CompletionQueueHandle receives,
        @Nullable SharedQueueHandle shared) {
    List<DriverHandle> all() {
        return shared == null ? List.of(sends, receives) : List.of(sends, receives, shared);
    }
}

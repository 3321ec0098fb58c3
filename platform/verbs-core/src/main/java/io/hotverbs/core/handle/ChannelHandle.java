package io.hotverbs.core.handle;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionQueue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

final class ChannelHandle extends Handle implements CompletionChannel {
    private final EventQueue<CompletionQueueHandle> events = new EventQueue<>(Handle::isClosedHandle);

    ChannelHandle(ContextHandle context) {
        super(context, List.of(), Capability.COMPLETION_CHANNELS);
    }

    /** Keeps at most one event for each queue, so that a consumer which arms and never waits does not pile them up. */
    void add(CompletionQueueHandle queue) {
        if (!queue.eventPending.getAndSet(true)) {
            events.add(queue);
        }
    }

    @Override
    public Optional<CompletionQueue> await(Duration timeout) throws InterruptedException {
        requireUsable();
        device.shards.onCallerSleeps();
        return events.await(timeout).map(queue -> {
            queue.eventPending.set(false);
            return queue;
        });
    }

    @Override
    void onDeviceLost() {
        events.end(slot::lost);
    }

    @Override
    void destroy() {
        events.end(this::closedAlready);
    }

    @Override
    public String toString() {
        return "a completion channel of " + device.card.name();
    }
}

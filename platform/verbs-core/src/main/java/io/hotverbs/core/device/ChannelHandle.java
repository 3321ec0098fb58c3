package io.hotverbs.core.device;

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

    /** One waiting event per queue says all that more would, and a consumer that arms without waiting piles up none. */
    void add(CompletionQueueHandle queue) {
        if (!queue.eventPending.getAndSet(true)) {
            events.add(queue);
        }
    }

    @Override
    public Optional<CompletionQueue> await(Duration timeout) throws InterruptedException {
        requireUsable();
        device.progress.relieveCaller();
        return events.await(timeout).map(queue -> {
            queue.eventPending.set(false);
            return queue;
        });
    }

    @Override
    void onDeviceLost() {
        events.end(device::lost);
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

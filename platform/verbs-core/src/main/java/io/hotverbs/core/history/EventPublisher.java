package io.hotverbs.core.history;

import io.hotverbs.verbs.admin.SwapRecord;
import java.util.Map;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.event.Event;
import org.osgi.service.event.EventAdmin;

/** Passes swaps on to Event Admin, where there is one. No other class may name that package. */
@Component(immediate = true)
public final class EventPublisher implements SwapListener {
    private final EventAdmin events;

    @Activate
    public EventPublisher(@Reference EventAdmin events) {
        this.events = events;
    }

    @Override
    public void onSwap(SwapRecord swap) {
        String topic = swap.failure() == null ? SwapRecord.DONE_TOPIC : SwapRecord.FAILED_TOPIC;
        String cause = swap.cause().name();
        Map<String, ?> properties = Map.of("record", swap, "device", swap.device(), "cause", cause, "to", swap.to());
        events.postEvent(new Event(topic, properties));
    }
}

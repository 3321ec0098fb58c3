package io.hotverbs.core.history;

import io.hotverbs.verbs.admin.SwapRecord;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.util.tracker.ServiceTracker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes swaps on to Event Admin, where there is one. It calls that by reflection, since an import of its package would have a refresh of
 * Event Admin stop the core and lose the devices.
 */
public final class EventPublisher implements SwapListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventPublisher.class);
    private static final String EVENT_ADMIN = "org.osgi.service.event.EventAdmin";
    private static final String EVENT = "org.osgi.service.event.Event";

    private final ServiceTracker<Object, Object> admins;

    public EventPublisher(BundleContext context) {
        admins = new ServiceTracker<>(context, EVENT_ADMIN, null);
        admins.open(true);
    }

    @Override
    public void onSwap(SwapRecord swap) {
        Object admin = admins.getService();
        if (admin == null) {
            return;
        }
        String topic = swap.failure() == null ? SwapRecord.DONE_TOPIC : SwapRecord.FAILED_TOPIC;
        String cause = swap.cause().name();
        Map<String, ?> properties = Map.of("record", swap, "device", swap.device(), "cause", cause, "to", swap.to());
        try {
            ClassLoader loader = admin.getClass().getClassLoader();
            Class<?> event = Class.forName(EVENT, true, loader);
            Class.forName(EVENT_ADMIN, true, loader)
                    .getMethod("postEvent", event)
                    .invoke(admin, event.getConstructor(String.class, Map.class).newInstance(topic, properties));
        } catch (ReflectiveOperationException failure) {
            LOG.warn("Event Admin was not told of a swap of {}", swap.device(), failure);
        }
    }

    @Override
    public void close() {
        admins.close();
    }
}

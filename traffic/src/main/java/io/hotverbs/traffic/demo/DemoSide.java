package io.hotverbs.traffic.demo;

import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.admin.SwapReport;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.service.cm.Configuration;
import org.osgi.util.tracker.ServiceTracker;

/** What each process of the demo sets up: a card on shared memory , and a component that uses it. */
final class DemoSide implements AutoCloseable {
    private static final long ACTIVATION_DEADLINE_MS = 30_000;

    private final Supplier<SwapReport> swaps;
    private final String device;
    private final Configuration configuration;
    private final ServiceTracker<StreamConsumer, StreamConsumer> consumers;
    private final AtomicInteger activations = new AtomicInteger();

    DemoSide(Services services, Testbed testbed, Act act) {
        device = testbed.plug(act::card, Map.of()).name();
        swaps = act.swapsOf(device, services, testbed);
        try {
            String filter = "(&(objectClass=" + StreamConsumer.class.getName() + ")" + Testbed.filterFor(device) + ")";
            consumers = new ServiceTracker<>(services.context(), FrameworkUtil.createFilter(filter), null) {
                @Override
                public StreamConsumer addingService(ServiceReference<StreamConsumer> reference) {
                    activations.incrementAndGet();
                    return super.addingService(reference);
                }
            };
            consumers.open();
            configuration = services.configurations().getFactoryConfiguration(StreamConsumer.PID, device);
            configuration.update(FrameworkUtil.asDictionary(
                    Map.of("device.target", Testbed.filterFor(device), Device.NAME, device)));
        } catch (IOException | InvalidSyntaxException failure) {
            throw new WorkloadException("cannot configure the streaming component: " + failure.getMessage(), failure);
        }
    }

    Context context() {
        StreamConsumer consumer =
                Waits.<@Nullable StreamConsumer>on(() -> consumers.waitForService(ACTIVATION_DEADLINE_MS));
        if (consumer == null) {
            throw new WorkloadException("the streaming component was not activated");
        }
        return consumer.context;
    }

    SwapReport swap() {
        return swaps.get();
    }

    int restarts() {
        return activations.get() - 1;
    }

    @Override
    public void close() {
        consumers.close();
        try {
            configuration.delete();
        } catch (IOException failure) {
            throw new WorkloadException("cannot remove the streaming component: " + failure.getMessage(), failure);
        }
    }
}

package io.hotverbs.traffic.demo;

import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Editions;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.ProviderInfo;
import io.hotverbs.verbs.admin.SwapReport;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.service.cm.Configuration;
import org.osgi.util.tracker.ServiceTracker;

/** What each process of the demo sets up: a card on shared memory with the oldest edition of its provider, and a component that uses it. */
final class DemoSide implements AutoCloseable {
    private static final long ACTIVATION_DEADLINE_MS = 30_000;

    private final Services services;
    private final List<ProviderInfo> editions;
    private final String device;
    private final Configuration configuration;
    private final ServiceTracker<StreamConsumer, StreamConsumer> consumers;
    private final AtomicInteger activations = new AtomicInteger();
    private int nextEdition;

    DemoSide(Services services, Testbed testbed) {
        this.services = services;
        device = testbed.plug(name -> CardSpec.of(name, "hip08").link("shm")).name();
        editions = Editions.of(services, device);
        swapToNextEdition();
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

    /** Goes through the editions from the oldest, and then round again. */
    SwapReport swapToNextEdition() {
        return services.devices().swap(device, Editions.idOf(editions.get(nextEdition++ % editions.size())));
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

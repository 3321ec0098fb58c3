package io.hotverbs.traffic.demo;

import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.verbs.Device;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.service.cm.Configuration;
import org.osgi.util.tracker.ServiceTracker;

/** One instance of a streaming component, with a count of how often it has been activated. */
final class ComponentInstance<T> implements AutoCloseable {
    private static final long ACTIVATION_DEADLINE_MS = 30_000;

    private final Configuration configuration;
    private final ServiceTracker<T, T> instances;
    private final AtomicInteger activations = new AtomicInteger();

    /** Its reference is narrowed to the devices with these names. */
    ComponentInstance(Services services, Class<T> type, String pid, List<String> devices) {
        String name = devices.getFirst();
        try {
            instances =
                    new ServiceTracker<>(
                            services.context(),
                            FrameworkUtil.createFilter(
                                    "(&(objectClass=" + type.getName() + ")" + Testbed.filterFor(name) + ")"),
                            null) {
                        @Override
                        public T addingService(ServiceReference<T> reference) {
                            activations.incrementAndGet();
                            return super.addingService(reference);
                        }
                    };
            instances.open();
            configuration = services.configurations().getFactoryConfiguration(pid, name);
            configuration.update(FrameworkUtil.asDictionary(Map.of(
                    "device.target",
                    devices.stream().map(Testbed::filterFor).collect(Collectors.joining("", "(|", ")")),
                    Device.NAME,
                    name)));
        } catch (IOException | InvalidSyntaxException failure) {
            throw new WorkloadException("cannot configure the streaming component: " + failure.getMessage(), failure);
        }
    }

    T instance() {
        T instance = Waits.<@Nullable T>on(() -> instances.waitForService(ACTIVATION_DEADLINE_MS));
        if (instance == null) {
            throw new WorkloadException("the streaming component was not activated");
        }
        return instance;
    }

    int activations() {
        return activations.get();
    }

    @Override
    public void close() {
        instances.close();
        try {
            configuration.delete();
        } catch (IOException failure) {
            throw new WorkloadException("cannot remove the streaming component: " + failure.getMessage(), failure);
        }
    }
}

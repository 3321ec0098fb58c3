package io.hotverbs.traffic.demo;

import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.internal.Reasons;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Filter;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.service.cm.Configuration;
import org.osgi.util.tracker.ServiceTracker;

/** One instance of a {@link StreamConsumer}, with a count of how often it has been activated. */
final class ComponentInstance implements AutoCloseable {

    private static final long ACTIVATION_DEADLINE_MS = 30_000;

    private final List<String> names;
    private final Configuration configuration;
    private final ServiceTracker<StreamConsumer, StreamConsumer> instances;
    private final AtomicInteger activations = new AtomicInteger();

    /** Its reference is narrowed to the devices with these names. */
    ComponentInstance(Services services, String pid, List<String> names) {
        this.names = names;
        String name = names.getFirst();
        try {
            Filter own = FrameworkUtil.createFilter(
                    "(&(objectClass=" + StreamConsumer.class.getName() + ")" + Testbed.filterFor(name) + ")");
            instances = new ServiceTracker<>(services.context(), own, null) {
                @Override
                public StreamConsumer addingService(ServiceReference<StreamConsumer> reference) {
                    activations.incrementAndGet();
                    return super.addingService(reference);
                }
            };
            instances.open();
            String target = names.stream().map(Testbed::filterFor).collect(Collectors.joining("", "(|", ")"));
            configuration = services.configurations().getFactoryConfiguration(pid, name);
            configuration.update(FrameworkUtil.asDictionary(Map.of("device.target", target, Device.NAME, name)));
        } catch (IOException | InvalidSyntaxException failure) {
            throw new WorkloadException("cannot configure the streaming component: " + Reasons.of(failure), failure);
        }
    }

    /** Waits for the component, and returns its devices in the order of their names in the constructor. */
    List<Device> devices() {
        StreamConsumer instance =
                Waits.<@Nullable StreamConsumer>on(() -> instances.waitForService(ACTIVATION_DEADLINE_MS));
        if (instance == null) {
            throw new WorkloadException("the streaming component was not activated");
        }
        return instance.devices().stream()
                .sorted(Comparator.comparingInt(device -> names.indexOf(device.name())))
                .toList();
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
            throw new WorkloadException("cannot remove the streaming component: " + Reasons.of(failure), failure);
        }
    }
}

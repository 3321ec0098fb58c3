package io.hotverbs.traffic.demo;

import io.hotverbs.verbs.Device;
import java.util.Comparator;
import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** A consumer with a dynamic reference to its devices, which stays active while it has any. */
@Component(
        service = RoamingConsumer.class,
        immediate = true,
        configurationPid = RoamingConsumer.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE)
public final class RoamingConsumer {
    static final String PID = "io.hotverbs.traffic.roaming";

    @Reference(name = "device", cardinality = ReferenceCardinality.AT_LEAST_ONE, policy = ReferencePolicy.DYNAMIC)
    volatile List<Device> devices = List.of();

    public RoamingConsumer() {}

    /** Returns the devices in the order of these names. */
    List<Device> devices(List<String> names) {
        return devices.stream()
                .sorted(Comparator.comparingInt(device -> names.indexOf(device.name())))
                .toList();
    }
}

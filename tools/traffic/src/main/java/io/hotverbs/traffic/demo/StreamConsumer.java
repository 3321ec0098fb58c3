package io.hotverbs.traffic.demo;

import io.hotverbs.verbs.Device;
import java.util.List;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** A Declarative Services component that holds the devices of a stream. {@link ComponentInstance} counts its activations. */
public interface StreamConsumer {

    List<Device> devices();

    /** Has an ordinary static reference, so it would be restarted if a swap ever unregistered its device. */
    @Component(immediate = true, configurationPid = Static.PID, configurationPolicy = ConfigurationPolicy.REQUIRE)
    final class Static implements StreamConsumer {

        static final String PID = "io.hotverbs.traffic.stream";

        private final Device device;

        @Activate
        public Static(@Reference(name = "device") Device device) {
            this.device = device;
        }

        @Override
        public List<Device> devices() {
            return List.of(device);
        }
    }

    /** Has a dynamic reference, so it stays active while any of its devices is there. */
    @Component(immediate = true, configurationPid = Dynamic.PID, configurationPolicy = ConfigurationPolicy.REQUIRE)
    final class Dynamic implements StreamConsumer {

        static final String PID = "io.hotverbs.traffic.roaming";

        @Reference(name = "device", cardinality = ReferenceCardinality.AT_LEAST_ONE, policy = ReferencePolicy.DYNAMIC)
        volatile List<Device> devices = List.of();

        public Dynamic() {}

        @Override
        public List<Device> devices() {
            return devices;
        }
    }
}

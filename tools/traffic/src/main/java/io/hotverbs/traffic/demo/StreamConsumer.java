package io.hotverbs.traffic.demo;

import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * An ordinary consumer with a static reference to its device. If a swap ever unregistered the device, Declarative
 * Services would deactivate this and activate another, and {@link DemoSide} would count that.
 */
@Component(
        service = StreamConsumer.class,
        immediate = true,
        configurationPid = StreamConsumer.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE)
public final class StreamConsumer {
    static final String PID = "io.hotverbs.traffic.stream";

    final Context context;

    @Activate
    public StreamConsumer(@Reference(name = "device") Device device) {
        context = device.open();
    }

    @Deactivate
    void deactivate() {
        context.close();
    }
}

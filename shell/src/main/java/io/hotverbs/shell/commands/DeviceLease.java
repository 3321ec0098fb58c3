package io.hotverbs.shell.commands;

import static io.hotverbs.verbs.Errno.ENODEV;

import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.VerbsException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/** The use of one {@link Device} service, for the length of a command. */
record DeviceLease(BundleContext bundle, ServiceReference<Device> reference, Device device) implements AutoCloseable {
    static DeviceLease of(BundleContext bundle, String name) {
        for (ServiceReference<Device> reference : references(bundle)) {
            Device device = name.equals(reference.getProperty(Device.NAME)) ? bundle.getService(reference) : null;
            if (device != null) {
                return new DeviceLease(bundle, reference, device);
            }
        }
        throw new VerbsException(ENODEV, "no device is named '" + name + "'; there are " + names(bundle));
    }

    /** Applies a function to the device of this name, or without one to all that are there throughout, by name. */
    static <T> List<T> map(
            BundleContext bundle, @Nullable String name, java.util.function.Function<Device, T> function) {
        List<T> results = new ArrayList<>();
        for (String each : name == null ? names(bundle) : List.of(name)) {
            try (DeviceLease lease = of(bundle, each)) {
                results.add(function.apply(lease.device()));
            } catch (VerbsException failure) {
                if (name != null || failure.errno() != ENODEV) {
                    throw failure;
                }
            }
        }
        return results;
    }

    /** Returns the names of the devices that a consumer can find. */
    static List<String> names(BundleContext bundle) {
        return references(bundle).stream()
                .map(reference -> String.valueOf(reference.getProperty(Device.NAME)))
                .sorted()
                .toList();
    }

    private static Collection<ServiceReference<Device>> references(BundleContext bundle) {
        try {
            return bundle.getServiceReferences(Device.class, null);
        } catch (InvalidSyntaxException impossible) {
            throw new AssertionError("there is no filter", impossible);
        }
    }

    @Override
    public void close() {
        bundle.ungetService(reference);
    }
}

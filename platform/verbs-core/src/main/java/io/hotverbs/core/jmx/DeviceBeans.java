package io.hotverbs.core.jmx;

import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.internal.Threads;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a bean registered for each device. JMX is slow to start, so that is done on a thread of its own, once the framework has had time to come up. */
@Component(service = {})
public final class DeviceBeans {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceBeans.class);

    private static final long SECONDS_TO_START = 2;

    private final CountDownLatch stopped = new CountDownLatch(1);
    private final boolean startsJmx;
    private final DeviceAdmin admin;
    private final String framework;
    private final Map<Device, ObjectName> names = new HashMap<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.named("hotverbs-jmx"));

    /** Only the thread uses it. */
    private boolean isWanted;

    @Activate
    public DeviceBeans(BundleContext context, @Reference DeviceAdmin admin) {
        this.admin = admin;
        this.framework = context.getProperty(Constants.FRAMEWORK_UUID);
        this.startsJmx = !"false".equalsIgnoreCase(context.getProperty("hotverbs.start.jmx"));
        thread.execute(this::awaitJmx);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    synchronized void addDevice(Device device) {
        if (!thread.isShutdown()) {
            thread.execute(() -> register(device));
        }
    }

    synchronized void removeDevice(Device device) {
        if (!thread.isShutdown()) {
            thread.execute(() -> unregister(device));
        }
    }

    @Deactivate
    synchronized void deactivate() {
        stopped.countDown();
        thread.execute(() -> List.copyOf(names.keySet()).forEach(this::unregister));
        thread.close();
    }

    private void awaitJmx() {
        try {
            while (!isWanted && !stopped.await(SECONDS_TO_START, TimeUnit.SECONDS)) {
                isWanted =
                        startsJmx || !MBeanServerFactory.findMBeanServer(null).isEmpty();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void register(Device device) {
        if (!isWanted) {
            return;
        }
        String name = "io.hotverbs:type=Device,name="
                + (device.name().matches("[\\w.-]+") ? device.name() : ObjectName.quote(device.name()));
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        var bean = new DeviceBean(device, admin);
        try {
            try {
                names.put(
                        device, server.registerMBean(bean, new ObjectName(name)).getObjectName());
            } catch (InstanceAlreadyExistsException inAnotherFramework) {
                names.put(
                        device,
                        server.registerMBean(bean, new ObjectName(name + ",framework=" + framework))
                                .getObjectName());
            }
        } catch (JMException refusal) {
            LOG.warn("JMX does not show {}: {}", device.name(), refusal.toString());
        }
    }

    private void unregister(Device device) {
        ObjectName name = names.remove(device);
        try {
            if (name != null) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
            }
        } catch (JMException removedByAnother) {
            LOG.debug("{} was gone already", name, removedByAnother);
        }
    }
}

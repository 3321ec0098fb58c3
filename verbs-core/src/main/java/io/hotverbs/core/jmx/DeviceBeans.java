package io.hotverbs.core.jmx;

import org.osgi.service.component.annotations.Activate;
import io.hotverbs.core.device.BackgroundThreads;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Component;
import org.osgi.framework.Constants;
import org.osgi.service.component.annotations.Deactivate;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.admin.DeviceAdmin;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.HashMap;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import javax.management.MBeanServer;
import java.lang.management.ManagementFactory;
import java.util.Map;
import javax.management.ObjectName;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
/** Keeps a bean registered for each device. It has a thread for that, because JMX is slow to start. */
@Component(service = {})
public final class DeviceBeans {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceBeans.class);

    private final DeviceAdmin admin;
    private final String framework;
    private final Map<Device, ObjectName> names = new HashMap<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(task -> BackgroundThreads.unstarted("hotverbs-jmx", task));

    @Activate
    public DeviceBeans(BundleContext context, @Reference DeviceAdmin admin) {
        this.admin = admin;
        this.framework = context.getProperty(Constants.FRAMEWORK_UUID);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    synchronized void addDevice(Device device) {
        if (!thread.isShutdown()) { thread.execute(() -> register(device)); }
    }

    synchronized void removeDevice(Device device) {
        if (!thread.isShutdown()) { thread.execute(() -> unregister(device)); }
    }

    @Deactivate
    synchronized void deactivate() {
        thread.execute(() -> List.copyOf(names.keySet()).forEach(this::unregister));
        thread.close();
    }

    private void register(Device device) {
        String name = "io.hotverbs:type=Device,name=" + (device.name().matches("[\\w.-]+") ? device.name() : ObjectName.quote(device.name()));
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        var bean = new DeviceBean(device, admin);
        try {
            try {
                names.put(device, server.registerMBean(bean, new ObjectName(name)).getObjectName());
            } catch (InstanceAlreadyExistsException inAnotherFramework) {
                names.put(device, server.registerMBean(bean, new ObjectName(name + ",framework=" + framework)).getObjectName());
            }
        } catch (JMException refusal) {
            LOG.warn("JMX does not show {}: {}", device.name(), refusal.toString());
        }
    }

    private void unregister(Device device) {
        ObjectName name = names.remove(device);
        try {
            if (name != null) { ManagementFactory.getPlatformMBeanServer().unregisterMBean(name); }
        } catch (JMException removedByAnother) {
            LOG.debug("{} was gone already", name, removedByAnother);
        }
    }
}

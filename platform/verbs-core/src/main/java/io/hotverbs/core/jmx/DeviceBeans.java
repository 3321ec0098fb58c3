package io.hotverbs.core.jmx;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.history.SwapListener;
import io.hotverbs.core.monitor.Monitor;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Threads;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectInstance;
import javax.management.ObjectName;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a bean registered for each device. JMX is slow to start and its listeners may block, so all that is done on a thread of its own, once
 * the framework has had time to come up.
 */
public final class DeviceBeans implements SwapListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceBeans.class);

    private static final long SECONDS_TO_START = 2;
    private static final int MOST_TASKS = 10_000;

    private record Registered(ObjectName name, DeviceBean bean) {}

    private final CountDownLatch stopped = new CountDownLatch(1);
    private final boolean startsJmx;
    private final DeviceAdmin admin;
    private final Monitor monitor;
    private final String framework;
    private final Map<String, Registered> beans = new ConcurrentHashMap<>();
    private final ExecutorService thread = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MOST_TASKS),
            Threads.named("hotverbs-jmx"),
            new ThreadPoolExecutor.DiscardOldestPolicy());

    private volatile boolean isWanted;

    public DeviceBeans(BundleContext context, DeviceAdmin admin, Monitor monitor) {
        this.admin = admin;
        this.monitor = monitor;
        this.framework = context.getProperty(Constants.FRAMEWORK_UUID);
        this.startsJmx = !"false".equalsIgnoreCase(context.getProperty("hotverbs.start.jmx"));
        thread.execute(this::awaitJmx);
    }

    private void awaitJmx() {
        try {
            while (!isWanted && !stopped.await(SECONDS_TO_START, TimeUnit.SECONDS)) {
                isWanted =
                        startsJmx || !MBeanServerFactory.findMBeanServer(null).isEmpty();
            }
            update();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Has the beans follow the cards that have come and gone. */
    public void update() {
        if (isWanted) {
            thread.execute(this::matchDevices);
        }
    }

    private synchronized void matchDevices() {
        List<String> shown = stopped.getCount() == 0
                ? List.of()
                : DeviceBean.shownBy(monitor).map(DeviceInfo::name).toList();
        beans.keySet().stream().filter(name -> !shown.contains(name)).toList().forEach(this::unregister);
        shown.stream().filter(name -> !beans.containsKey(name)).forEach(this::register);
    }

    @Override
    public void onSwap(SwapRecord swap) {
        if (isWanted) {
            thread.execute(() -> Optional.ofNullable(beans.get(swap.device()))
                    .ifPresent(registered -> registered.bean().announce(swap, registered.name())));
        }
    }

    private void register(String device) {
        String name =
                "io.hotverbs:type=Device,name=" + (device.matches("[\\w.-]+") ? device : ObjectName.quote(device));
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        var bean = new DeviceBean(device, admin, monitor);
        try {
            ObjectInstance registered;
            try {
                registered = server.registerMBean(bean, new ObjectName(name));
            } catch (InstanceAlreadyExistsException inAnotherFramework) {
                registered = server.registerMBean(bean, new ObjectName(name + ",framework=" + framework));
            }
            beans.put(device, new Registered(registered.getObjectName(), bean));
        } catch (JMException refusal) {
            LOG.warn("JMX does not show {}: {}", device, PlainText.of(refusal));
        }
    }

    private void unregister(String device) {
        ObjectName name = requireNonNull(beans.remove(device)).name();
        try {
            ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
        } catch (JMException removedByAnother) {
            LOG.debug("{} was gone already", name, removedByAnother);
        }
    }

    @Override
    public void close() {
        stopped.countDown();
        thread.shutdown();
        matchDevices();
    }
}

package io.hotverbs.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.MBeanException;
import javax.management.MBeanServer;
import javax.management.Notification;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.osgi.framework.Bundle;

/** JMX and the metrics of an embedded runtime. */
class MonitoringIT {
    private static final MBeanServer BEANS = ManagementFactory.getPlatformMBeanServer();

    private static ObjectName awaitBean(String device) throws JMException {
        var name = new ObjectName("io.hotverbs:type=Device,name=" + device);
        await().until(() -> BEANS.isRegistered(name));
        return name;
    }

    private static Object invoke(ObjectName bean, String operation, String... arguments) throws JMException {
        return BEANS.invoke(
                bean,
                operation,
                arguments,
                Stream.of(arguments).map(_ -> String.class.getName()).toArray(String[]::new));
    }

    @Test
    void jmxSwapsPinsRollsBackNotifiesAndKeepsShowingWhatIsLost() throws Exception {
        try (Hotverbs hotverbs = Hotverbs.start()) {
            ObjectName bean = awaitBean("hns0");
            var heard = new LinkedBlockingQueue<Notification>();
            BEANS.addNotificationListener(bean, (notification, _) -> heard.add(notification), null, null);

            assertThat(invoke(bean, "swap", "hip08:1")).isEqualTo("hip08:1.1.0");
            assertThat(heard.take().getUserData())
                    .asString()
                    .contains("cause=REQUEST", "from=hip08:2.1.0", "to=hip08:1.1.0");
            assertThatThrownBy(() -> invoke(bean, "swap", "absent"))
                    .isInstanceOf(MBeanException.class)
                    .hasMessageContaining("absent")
                    .hasRootCauseExactlyInstanceOf(IllegalStateException.class);
            assertThat(heard.take().getType()).isEqualTo("io.hotverbs.swap.failed");
            assertThat(invoke(bean, "rollback")).isEqualTo("hip08:2.1.0");
            invoke(bean, "pin", "");
            assertThat(BEANS.getAttribute(bean, "PinnedTo")).isEqualTo("hip08:2.1.0");
            invoke(bean, "unpin");
            assertThat(BEANS.getAttribute(bean, "PinnedTo")).isEqualTo("");

            hotverbs.configure("io.hotverbs.core", Map.of("park.timeout.ms", 1));
            await().until(() -> stopAndSeeLoss(hotverbs, bean));
            assertThat(BEANS.getAttribute(bean, "Reason")).asString().contains("none took over");
            assertThat(BEANS.getAttribute(bean, "BytesSent")).isEqualTo(0L);

            ObjectName pulled = awaitBean("sim0");
            try (var _ = hotverbs.device("sim0").open()) {
                hotverbs.cards().unplug("sim0");
            }
            hotverbs.cards().unplug("sim1");
            await().until(() -> !BEANS.isRegistered(new ObjectName("io.hotverbs:type=Device,name=sim1")));
            assertThat(BEANS.getAttribute(pulled, "State")).isEqualTo("LOST");
            hotverbs.admin().rescan();
            await().until(() -> !BEANS.isRegistered(pulled));
        }
    }

    /** The setting takes effect some time after it was made. */
    private static boolean stopAndSeeLoss(Hotverbs hotverbs, ObjectName bean) throws Exception {
        if (BEANS.getAttribute(bean, "State").equals("LOST")) {
            return true;
        }
        List<Bundle> providers = Stream.of(hotverbs.context().getBundles())
                .filter(bundle -> bundle.getSymbolicName().endsWith("provider.hip08"))
                .toList();
        for (Bundle provider : providers) {
            provider.start();
        }
        hotverbs.admin().rescan();
        for (Bundle provider : providers) {
            provider.stop();
        }
        return false;
    }

    @Test
    void theMetricsCountChannelsOnceTheyAreConfigured() throws Exception {
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (Hotverbs hotverbs = Hotverbs.start();
                VerbsServer server = VerbsServer.listen(hotverbs.device("sim1"), 7000)) {
            hotverbs.configure("io.hotverbs.metrics", Map.of("address", "127.0.0.1:" + port));
            try (var _ = VerbsChannel.connect(
                            hotverbs.device("sim0"), hotverbs.device("sim1").gid(), 7000);
                    var _ = server.accept()) {
                awaitMetrics(port, "hotverbs_channels{device=\"sim0\"} 1.0", "hotverbs_channels{device=\"sim1\"} 1.0");
            }
            awaitMetrics(
                    port,
                    "hotverbs_channels{device=\"sim0\"} 0.0",
                    "hotverbs_channels_opened_total{device=\"sim0\"} 1.0");
        }
        assertThatThrownBy(() -> scrape(port)).isInstanceOf(ConnectException.class);
    }

    private static void awaitMetrics(int port, String... lines) {
        await().ignoreException(ConnectException.class)
                .untilAsserted(() -> assertThat(scrape(port)).contains(lines));
    }

    private static String scrape(int port) throws IOException {
        try (InputStream in = URI.create("http://127.0.0.1:" + port + "/metrics")
                .toURL()
                .openConnection(java.net.Proxy.NO_PROXY)
                .getInputStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}

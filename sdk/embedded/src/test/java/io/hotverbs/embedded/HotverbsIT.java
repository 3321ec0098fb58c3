package io.hotverbs.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.SendFlags;
import java.lang.management.ManagementFactory;
import java.util.Set;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class HotverbsIT {
    private static final MBeanServer BEANS = ManagementFactory.getPlatformMBeanServer();

    private static Set<ObjectName> beansOf(String device) throws JMException {
        return BEANS.queryNames(new ObjectName("io.hotverbs:type=Device,name=" + device + ",*"), null);
    }

    @Test
    void twoRunSideBySideAndLeaveNothing() throws Exception {
        Device device;
        try (Hotverbs one = Hotverbs.start();
                Hotverbs other = Hotverbs.start()) {
            await().until(() -> beansOf("sim1").size() == 2);
            one.cards().unplug("sim1");
            device = other.device("sim1");

            assertThatThrownBy(() -> one.device("sim1")).hasMessageContaining("no device is named 'sim1'");
            assertThat(device.state()).isEqualTo(DeviceState.ACTIVE);
            await().until(() -> beansOf("sim1").size() == 1);
        }
        assertThat(device.state()).isEqualTo(DeviceState.LOST);
        assertThat(beansOf("*")).isEmpty();
        await().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("hotverbs-")));
    }

    @Test
    void jmxShowsTheCountersAndTheProvider() throws Exception {
        try (Hotverbs hotverbs = Hotverbs.start();
                Context context = hotverbs.device("hns0").open()) {
            ProtectionDomain domain = context.createProtectionDomain();
            MemoryRegion region = domain.allocate(1000, Access.LOCAL_WRITE, Access.REMOTE_WRITE);
            QueuePair pair = domain.createQueuePair(QueuePairSpec.reliable(context.createCompletionQueue(1)));
            pair.connect(pair.endpoint());
            pair.write(1, region, 0, 500, region.remote(), 500, SendFlags.SIGNALED);
            hotverbs.admin().swap("hns0", "hip08:1");
            ObjectName bean = await().until(() -> beansOf("hns0"), found -> !found.isEmpty())
                    .iterator()
                    .next();

            await().until(() -> BEANS.getAttribute(bean, "BytesReceived").equals(500L));
            assertThat(BEANS.getAttribute(bean, "Provider")).isEqualTo("hip08:1.1.0");
        }
    }
}

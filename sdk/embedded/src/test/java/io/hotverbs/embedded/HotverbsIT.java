package io.hotverbs.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.admin.CardSpec;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(strings = {"ar-EG", "tr-TR"})
    void theDefaultLocaleChangesNothing(String tag) {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag(tag));
        try (Hotverbs hotverbs = Hotverbs.start()) {
            assertThat(hotverbs.admin().swap("hns0", "hip08:1").to()).matches("hip08:1[.0-9]+");
            assertThat(hotverbs.admin().devices())
                    .allMatch(device -> device.state() == DeviceState.ACTIVE)
                    .anyMatch(device -> device.toString().contains("0.264.005"));
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void aCaptureHasTheTrafficClassThatWasSent(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("a.pcap");
        try (Hotverbs hotverbs = Hotverbs.start()) {
            hotverbs.cards().plug(CardSpec.of("a", "sim").link("udp").address("127.86.20.2"));
            Context context = hotverbs.device("a").open();
            CompletionQueue queue = context.createCompletionQueue(4);
            QueuePair pair = context.createProtectionDomain().createQueuePair(QueuePairSpec.reliable(queue));
            pair.connect(pair.endpoint(), QueuePairAttributes.NONE.with(QueuePairAttribute.TRAFFIC_CLASS, 104));
            hotverbs.cards().startCapture("a", file);
            pair.newSendBatch()
                    .write(1, new RemoteRegion(0, 0, 0), 0, SendFlags.SIGNALED)
                    .post();
            await().until(() -> queue.poll(1, _ -> {}) == 1);
            hotverbs.cards().stopCapture("a");
        }

        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        List<Integer> classes = new ArrayList<>();
        for (int record = 24; record < bytes.limit(); record += 16 + bytes.getInt(record + 8)) {
            classes.add(bytes.get(record + 16 + 14 + 1) & 0xfc);
        }
        assertThat(classes)
                .as("a WRITE and its ACK, sent and received")
                .hasSizeGreaterThanOrEqualTo(4)
                .containsOnly(104);
    }
}

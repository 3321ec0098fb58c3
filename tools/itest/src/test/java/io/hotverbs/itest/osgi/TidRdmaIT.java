package io.hotverbs.itest.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.admin.CardSpec;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.Before;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;

/** Two hfi1 cards, while the tidrdma bundle comes, changes and goes. */
public class TidRdmaIT extends InFramework {
    private static final int MIB = 1 << 20;

    @Before
    public void plugCards() throws BundleException {
        start("provider.hfi1");
        cards.plug(CardSpec.of("near", "hfi1"));
        cards.plug(CardSpec.of("far", "hfi1"));
    }

    private Bundle startTidRdma() throws Exception {
        Bundle bundle = start("tidrdma");
        awaitExtension("tidrdma:" + bundle.getVersion());
        return bundle;
    }

    private void awaitExtension(String id) throws Exception {
        await(
                "both cards have " + id,
                () -> devices.devices().stream()
                        .allMatch(device ->
                                device.state() == DeviceState.ACTIVE && Objects.equals(id, device.extension())));
    }

    @Test
    public void installingItEnablesItForNewConnections() throws Exception {
        assertNull(device("near").extension());
        var old = new Connection();
        old.post();

        startTidRdma();

        old.finish();
        for (Connection connection : List.of(old, new Connection())) {
            connection.post();
            connection.finish();
            assertEquals(connection.equals(old) ? 0 : 4, connection.far.count(Counter.TID_SEGMENTS));
        }
    }

    /** The first RESYNC is lost, so one is outstanding for a whole timeout. */
    @Test
    public void anUpdateWithAResyncOutstandingLosesNothing() throws Exception {
        Bundle bundle = startTidRdma();
        var connection = new Connection();
        cards.dropPacket("near", "TID_WRITE_DATA", 110);
        cards.dropPacket("near", "TID_NAK", 1);
        cards.dropPacket("near", "TID_RESYNC", 1);
        connection.post();
        await("a RESYNC has gone", () -> connection.near.count(Counter.TID_RESYNCS) > 0);

        try (InputStream content = Files.newInputStream(copyOf("tidrdma", "9.0.0", Map.of()))) {
            bundle.update(content);
        }

        connection.finish();
        awaitExtension("tidrdma:9.0.0");
        assertEquals(4, connection.far.count(Counter.TID_SEGMENTS));
    }

    @Test
    public void stoppingItParksTheDevicesThatHaveNegotiatedAndSaysWhy() throws Exception {
        Bundle bundle = startTidRdma();
        var connection = new Connection();
        connection.post();

        bundle.stop();

        String why = "queue pair " + connection.near.pair.number() + " has negotiated TID RDMA, and needs tidrdma";
        await("the reason is known", () -> device("near").reason().contains(why));
        assertEquals(DeviceState.PARKED, device("near").state());
        assertTrue(device("near").reason(), device("near").reason().contains("extension tidrdma:"));
        bundle.start();
        connection.finish();
    }

    @Test
    public void devicesThatHaveNotNegotiatedGoOnWithoutIt() throws Exception {
        startTidRdma().uninstall();

        awaitExtension(null);
        var connection = new Connection();
        connection.post();
        connection.finish();
        assertEquals(0, connection.far.count(Counter.TID_SEGMENTS));
    }

    private final class Connection {
        final End near = new End(service("near"));
        final End far = new End(service("far"));
        private byte round;

        Connection() throws Exception {
            near.pair.connect(far.pair.endpoint());
            far.pair.connect(near.pair.endpoint());
            // The first answer starts the negotiation, and the second request waits behind that.
            for (int greeting = 0; greeting < 2; greeting++) {
                write(0);
                finish();
            }
        }

        void post() throws Exception {
            near.region.memory().fill(++round);
            write(MIB);
        }

        private void write(long length) throws Exception {
            await(
                    "it is posted",
                    () -> near.pair.write(1, near.region, 0, length, far.region.remote(), 0, SendFlags.SIGNALED));
        }

        void finish() throws Exception {
            await(
                    "it completes",
                    () -> near.completions.poll(2, done -> assertTrue(done.explain(), done.succeeded())) == 1);
            assertEquals(-1, near.region.memory().mismatch(far.region.memory()));
        }
    }

    private static final class End {
        final MemoryRegion region;
        final CompletionQueue completions;
        final QueuePair pair;

        End(Device device) {
            Context opened = device.open();
            ProtectionDomain domain = opened.createProtectionDomain();
            region = domain.allocate(MIB, Access.LOCAL_WRITE, Access.REMOTE_WRITE);
            completions = opened.createCompletionQueue(4);
            pair = domain.createQueuePair(QueuePairSpec.reliable(completions));
        }

        long count(Counter counter) {
            return pair.counters().get(counter);
        }
    }
}

package io.hotverbs.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hotverbs.channel.ChannelOptions;
import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.BindException;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.osgi.framework.Bundle;

class ChannelIT {
    private static final byte[] DATA = new byte[5_000_003];

    static {
        new SplittableRandom(1).nextBytes(DATA);
    }

    @AutoClose
    private final Hotverbs hotverbs = Hotverbs.start();

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private List<Device> devices(String names) {
        return Stream.of(names.split(" ", -1)).map(hotverbs::device).toList();
    }

    private Ends connect(String clients, String servers) throws IOException {
        return Ends.between(devices(clients), devices(servers), ChannelOptions.DEFAULT);
    }

    /** Sends the data there and back, and does something after each mebibyte has returned. */
    private void echo(Ends ends, IntConsumer meanwhile) throws Exception {
        Future<?> writer = threads.submit(() -> {
            ends.client().write(ByteBuffer.wrap(DATA));
            ends.client().shutdownOutput();
            return null;
        });
        Future<?> mirror = threads.submit(() -> {
            try (VerbsChannel channel = ends.server()) {
                return Channels.newInputStream(channel).transferTo(Channels.newOutputStream(channel));
            }
        });
        var back = new ByteArrayOutputStream();
        try (InputStream in = Channels.newInputStream(ends.client())) {
            for (int part = 0; part < 3; part++) {
                back.write(in.readNBytes(1 << 20));
                meanwhile.accept(part);
            }
            in.transferTo(back);
        }
        writer.get();
        mirror.get();
        assertThat(Arrays.mismatch(back.toByteArray(), DATA)).isEqualTo(-1);
    }

    @ParameterizedTest
    @CsvSource({"sim0, sim1, sim:0.2.0, sim:0.2.1", "hns0, hns1, hip08:1, hip08:2", "hfi0, hfi1, hfi1:1, hfi1:2"})
    void itGoesOnThroughSwapsAndLeavesNothing(String client, String server, String older, String newer)
            throws Exception {
        echo(
                connect(client, server),
                part -> Stream.of(client, server)
                        .forEach(device -> hotverbs.admin().swap(device, part % 2 == 0 ? older : newer)));

        assertThat(hotverbs.admin().queuePairs(client)).isEmpty();
        assertThat(hotverbs.admin().queuePairs(server)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"hfi0, hns0, sim0", "hfi1, hns1, sim1"})
    void itResumesOnTheNextDeviceOfEitherSide(String first, String second, String last) throws Exception {
        Ends ends = connect("hfi0 hns0 sim0", "hfi1 hns1 sim1");
        List<String> used = new ArrayList<>();

        echo(ends, part -> {
            used.add(ends.client().device().name());
            if (part == 0) {
                hotverbs.cards().unplug(first);
            }
            if (part == 1) {
                hotverbs.cards().unplug(second);
            }
        });

        assertThat(used.getFirst()).isEqualTo("hfi0");
        assertThat(List.of(ends.client().device().name(), ends.server().device().name()))
                .contains(last);
    }

    @Test
    void aCrowdResumesAtOnceWithFewPlatformThreads() throws Exception {
        int crowd = 100;
        Set<Thread> resuming = ConcurrentHashMap.newKeySet();
        var allAreResuming = new CompletableFuture<Void>();
        Device spare = FaultyDevice.of(hotverbs.device("sim0"), (method, _) -> {
            if (method.equals("dial")) {
                resuming.add(Thread.currentThread());
                if (resuming.size() == crowd) {
                    allAreResuming.complete(null);
                }
                allAreResuming.join();
            }
        });
        ChannelOptions patient = ChannelOptions.DEFAULT.withPatience(Duration.ofMinutes(1));
        List<Ends> channels = new ArrayList<>();
        while (channels.size() < crowd) {
            channels.add(Ends.between(List.of(hotverbs.device("hns0"), spare), devices("hns1 sim1"), patient));
        }

        hotverbs.cards().unplug("hns0");

        for (Ends ends : channels) {
            Ends.write(ends.client(), "again");
            assertThat(Ends.read(ends.server(), 5)).isEqualTo("again");
        }
        assertThat(resuming).filteredOn(thread -> !thread.isVirtual()).hasSizeLessThanOrEqualTo(32);
    }

    @Test
    void aPassingShortageOnTheSpareDeviceIsNoEnd() throws Exception {
        var hasFailed = new AtomicBoolean();
        Device spare = FaultyDevice.of(hotverbs.device("sim0"), (method, _) -> {
            if (method.equals("dial") && !hasFailed.getAndSet(true)) {
                throw new VerbsException(Errno.EHOSTUNREACH, "in a test", new IOException("No space left on device"));
            }
        });
        try (VerbsServer server = VerbsServer.listen(hotverbs.device("sim1"), 0)) {
            List<Device> devices = List.of(hotverbs.device("hns0"), spare);
            VerbsChannel client = VerbsChannel.connect(
                    devices, List.of(hotverbs.device("sim1").gid()), server.port());

            hotverbs.cards().unplug("hns0");

            Ends.write(client, "again");
            assertThat(Ends.read(server.accept(), 5)).isEqualTo("again");
            assertThat(hasFailed).isTrue();
        }
    }

    @Test
    void aParkedDeviceIsPassedOverAfterTheConnectTimeout() throws Exception {
        for (Bundle bundle : hotverbs.context().getBundles()) {
            if (bundle.getSymbolicName().equals("io.hotverbs.provider.sim")) {
                bundle.stop();
            }
        }
        await().until(() -> hotverbs.device("sim0").state() == DeviceState.PARKED);

        Ends ends = Ends.between(
                devices("sim0 hns0"),
                devices("hns1"),
                ChannelOptions.DEFAULT.withConnectTimeout(Duration.ofSeconds(1)));

        assertThat(ends.client().device().name()).isEqualTo("hns0");
    }

    @Test
    void itCrossesALossyNetwork() throws Exception {
        hotverbs.cards().plug(CardSpec.of("a", "sim").loss(0.01).reordering(0.01));
        hotverbs.cards().plug(CardSpec.of("b", "hip08").loss(0.01).duplication(0.01));

        echo(connect("a", "b"), _ -> {});
    }

    @Test
    void aWriterWaitsForItsReader() throws Exception {
        Ends ends = connect("sim0", "sim1");
        ByteBuffer source = ByteBuffer.wrap(DATA);
        var writing = new FutureTask<>(() -> ends.client().write(source));
        Thread writer = Thread.ofPlatform().start(writing);

        await().until(() -> hotverbs.device("sim1").counters().get(Counter.BYTES_RECEIVED) >= 1 << 20);
        writer.interrupt();
        assertThatThrownBy(writing::get).hasCauseInstanceOf(ClosedByInterruptException.class);

        assertThat(source.position()).isEqualTo(1 << 20);
        assertThat(ends.client().isOpen()).isFalse();
    }

    @Test
    void theLossOfTheLastDeviceIsAnErrorAndNoEnd() throws Exception {
        Ends ends = connect("sim0", "sim1");
        hotverbs.cards().unplug("sim0");

        assertThatThrownBy(() -> ends.client().read(ByteBuffer.allocate(1)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("sim0");
    }

    @Test
    void refusalsAreThoseOfSockets() throws Exception {
        Device device = hotverbs.device("sim0");
        try (VerbsServer server = VerbsServer.listen(device, 0)) {
            assertThatThrownBy(() -> VerbsServer.listen(device, server.port())).isInstanceOf(BindException.class);
            assertThatThrownBy(() -> VerbsChannel.connect(device, device.gid(), 9))
                    .isInstanceOf(ConnectException.class);
        }
    }

    @Test
    void aBufferOfATruncatedFileFailsItsOwnWriteAlone(@TempDir Path folder) throws Exception {
        Ends ends = connect("sim0", "sim1");
        try (FileChannel file = FileChannel.open(
                folder.resolve("data"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 8192);
            file.truncate(0);

            assertThatThrownBy(() -> ends.client().write(mapped)).isInstanceOf(InternalError.class);
        }
        Ends.write(ends.client(), "next");

        assertThat(Ends.read(ends.server(), 4)).isEqualTo("next");
    }
}

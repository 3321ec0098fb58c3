package io.hotverbs.embedded;

import static io.hotverbs.channel.ChannelOptions.DEFAULT;
import static io.hotverbs.embedded.Ends.read;
import static io.hotverbs.embedded.Ends.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchIOException;
import static org.awaitility.Awaitility.await;

import io.hotverbs.channel.ChannelOptions;
import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the user of a socket expects of a channel. */
class ChannelAsSocketIT {
    private static final int SMALL_BUFFER = 16 << 10;

    @AutoClose
    private static final Hotverbs HOTVERBS = Hotverbs.start();

    private final Device near = HOTVERBS.device("sim0");
    private final Device far = HOTVERBS.device("sim1");

    private Ends connect(ChannelOptions options) throws IOException {
        return Ends.between(List.of(near), List.of(far), options);
    }

    @Test
    void aRequestAndItsReplyAreOneMessageEach() throws IOException {
        Ends ends = connect(DEFAULT);
        long before = near.counters().get(Counter.PACKETS_SENT);

        for (int i = 0; i < 1000; i++) {
            write(ends.client(), "ping");
            write(ends.server(), read(ends.server(), 4));
            assertThat(read(ends.client(), 4)).isEqualTo("ping");
        }

        assertThat(near.counters().get(Counter.PACKETS_SENT) - before)
                .as("with a few ACKs")
                .isBetween(1000L, 1400L);
    }

    @Test
    void itGathersAndScatters() throws IOException {
        Ends ends = connect(DEFAULT);
        ByteBuffer[] parts = {
            UTF_8.encode("no"), UTF_8.encode("one"), ByteBuffer.allocate(0), UTF_8.encode("two"), UTF_8.encode("no")
        };
        ByteBuffer[] targets = {ByteBuffer.allocate(2), ByteBuffer.allocateDirect(9)};

        assertThat(ends.client().write(parts, 1, 3)).isEqualTo(6);

        assertThat(ends.server().read(targets)).isEqualTo(6);
        assertThat(Stream.of(targets).map(each -> UTF_8.decode(each.flip()).toString()))
                .containsExactly("on", "etwo");
    }

    @Test
    void aReadThatTimesOutLeavesItUsable() throws IOException {
        Ends ends = connect(DEFAULT);
        ends.client().setReadTimeout(Duration.ofMillis(5));

        assertThatThrownBy(() -> read(ends.client(), 1)).isInstanceOf(SocketTimeoutException.class);

        write(ends.server(), "late");
        assertThat(read(ends.client().setReadTimeout(Duration.ZERO), 4)).isEqualTo("late");
    }

    @Test
    void withoutBlockingItTakesWhatFitsAndTellsWhenThereIsMore() throws Exception {
        Ends ends = connect(DEFAULT.withBufferBytes(SMALL_BUFFER));
        var news = new Semaphore(0);
        VerbsChannel client = ends.client().configureBlocking(false).onReady(news::release);
        assertThat(client.read(ByteBuffer.allocate(1))).isZero();
        assertThat(client.write(ByteBuffer.allocate(3 * SMALL_BUFFER))).isEqualTo(SMALL_BUFFER);
        assertThat(client.write(ByteBuffer.allocate(1))).isZero();
        assertThat(news.availablePermits()).isZero();

        read(ends.server(), SMALL_BUFFER);
        news.acquire();
        assertThat(client.write(ByteBuffer.allocate(1))).isOne();

        write(ends.server(), "abc");
        news.acquire();
        assertThat(client.available()).isEqualTo(3);
    }

    @Test
    void anEventLoopMovesALargeStream() throws Exception {
        Ends ends = connect(DEFAULT);
        byte[] data = new byte[8_000_001];
        new SplittableRandom(2).nextBytes(data);
        ByteBuffer source = ByteBuffer.wrap(data);
        ByteBuffer target = ByteBuffer.allocate(data.length + 1);

        try (Selector selector = Selector.open()) {
            VerbsChannel writer = ends.client().configureBlocking(false).onReady(selector::wakeup);
            VerbsChannel reader = ends.server().configureBlocking(false).onReady(selector::wakeup);
            for (int count = 0; count >= 0; ) {
                if (writer.isOpen() && writer.write(source) > 0 && !source.hasRemaining()) {
                    writer.close();
                }
                count = reader.read(target);
                if (count == 0) {
                    selector.select();
                }
            }
        }

        assertThat(target.flip()).isEqualTo(source.flip());
    }

    @Test
    void eachEndKnowsBothAddresses() throws IOException {
        try (VerbsServer server = VerbsServer.listen(far, 0)) {
            VerbsChannel first = VerbsChannel.connect(near, far.gid(), server.port());
            VerbsChannel accepted = server.accept();
            VerbsChannel second = VerbsChannel.connect(near, far.gid(), server.port());

            assertThat(server.localAddresses())
                    .containsExactly(new InetSocketAddress(far.gid().toInetAddress(), server.port()))
                    .containsExactly(first.remoteAddress())
                    .containsExactly(accepted.localAddress());
            assertThat(first.localAddress()).isEqualTo(accepted.remoteAddress()).isNotEqualTo(second.localAddress());
            assertThat(first.localAddress().getAddress()).isEqualTo(near.gid().toInetAddress());
        }
    }

    @Test
    void anAbortIsAnErrorForThePeerAfterWhatHasArrived() throws IOException {
        Ends ends = connect(DEFAULT);
        write(ends.client(), "last");

        ends.client().abort();

        assertThat(read(ends.server(), 4)).isEqualTo("last");
        assertThatThrownBy(() -> read(ends.server(), 1))
                .isInstanceOf(SocketException.class)
                .hasMessageContaining("reset");
        assertThatThrownBy(() -> write(ends.client(), "more")).isInstanceOf(ClosedChannelException.class);
    }

    @Test
    void closingEndsAReadOnAnotherThread() throws IOException {
        Ends ends = connect(DEFAULT);
        var reading = new FutureTask<>(() -> read(ends.client(), 1));
        Thread reader = Thread.ofVirtual().start(reading);
        await().until(() -> reader.getState() != Thread.State.RUNNABLE);

        ends.client().close();

        assertThatThrownBy(reading::get).hasCauseInstanceOf(AsynchronousCloseException.class);
    }

    @Test
    void aWriterThatWaitsForAnotherCanBeInterrupted() throws IOException {
        Ends ends = connect(DEFAULT.withBufferBytes(SMALL_BUFFER));
        Callable<Integer> write = () -> ends.client().write(ByteBuffer.allocate(2 * SMALL_BUFFER));
        Thread.startVirtualThread(new FutureTask<>(write));
        await().until(() -> ends.server().available() > 0);
        var second = new FutureTask<>(write);

        Thread.startVirtualThread(second).interrupt();

        assertThatThrownBy(second::get).hasCauseInstanceOf(ClosedByInterruptException.class);
    }

    @Test
    void aWriteTakesNoMoreThanFitsAtThePeerSoThatCloseNeedNotWaitForItsReader() throws IOException {
        try (VerbsServer server = VerbsServer.listen(far, 0, DEFAULT.withBufferBytes(SMALL_BUFFER))) {
            VerbsChannel client = VerbsChannel.connect(near, far.gid(), server.port());

            assertThat(client.configureBlocking(false).write(ByteBuffer.allocate(1 << 20)))
                    .isEqualTo(SMALL_BUFFER);
            client.configureBlocking(true).close();

            assertThat(read(server.accept(), 1 << 20)).hasSize(SMALL_BUFFER);
        }
    }

    @Test
    void anInterruptedCloseLosesNothing() throws IOException {
        Ends ends = connect(DEFAULT);
        ends.client().write(ByteBuffer.allocate(900_000));

        Thread.currentThread().interrupt();
        var _ = catchIOException(ends.client()::close);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(read(ends.server(), 1 << 20)).hasSize(900_000);
    }

    @Test
    void aReadOnlyBufferIsRefusedBeforeAnythingIsTaken() throws IOException {
        Ends ends = connect(DEFAULT);
        write(ends.client(), "kept");
        ByteBuffer[] targets = {ByteBuffer.allocate(2), ByteBuffer.allocate(2).asReadOnlyBuffer()};

        assertThatIllegalArgumentException().isThrownBy(() -> ends.server().read(targets));

        assertThat(read(ends.server(), 4)).isEqualTo("kept");
    }

    @Test
    void theMtuAndTheTrafficClassReachTheQueuePair() throws IOException {
        List<QueuePair> pairs = new CopyOnWriteArrayList<>();
        Device watched = FaultyDevice.of(near, (method, arguments) -> {
            if (method.equals("dial")) {
                pairs.add((QueuePair) arguments[0]);
            }
        });

        Ends.between(
                List.of(watched), List.of(far), DEFAULT.withMtu(Mtu.MTU_512).withTrafficClass(104));

        QueuePairAttributes attributes = pairs.getFirst().query();
        assertThat(attributes.find(QueuePairAttribute.PATH_MTU)).contains(Mtu.MTU_512);
        assertThat(attributes.find(QueuePairAttribute.TRAFFIC_CLASS)).contains(104);
    }

    @Test
    void aSettingOutOfRangeIsRefusedByName() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DEFAULT.withBufferBytes(1))
                .withMessageContaining("buffer size");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DEFAULT.withBacklog(0))
                .withMessageContaining("backlog");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DEFAULT.withTrafficClass(256))
                .withMessageContaining("traffic class");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DEFAULT.withPatience(Duration.ofSeconds(-1)))
                .withMessageContaining("patience");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DEFAULT.withConnectTimeout(Duration.ZERO))
                .withMessageContaining("timeout");
    }
}

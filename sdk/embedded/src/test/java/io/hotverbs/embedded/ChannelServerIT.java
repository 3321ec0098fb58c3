package io.hotverbs.embedded;

import static io.hotverbs.channel.ChannelOptions.DEFAULT;
import static io.hotverbs.embedded.Ends.read;
import static io.hotverbs.embedded.Ends.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hotverbs.channel.ChannelOptions;
import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.channel.protocol.Greeting;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChannelServerIT {
    @AutoClose
    private static final Hotverbs HOTVERBS = Hotverbs.start();

    private final Device near = HOTVERBS.device("sim0");
    private final Device far = HOTVERBS.device("sim1");

    @ParameterizedTest
    @CsvSource({"100, 8", "1100, 4096"})
    void aCrowdThatDialsAtOnceGetsIn(int crowd, int backlog) throws Exception {
        ChannelOptions options = DEFAULT.withBacklog(backlog).withConnectTimeout(Duration.ofMinutes(1));
        try (VerbsServer server = VerbsServer.listen(far, 0, options);
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<String>> answers = IntStream.range(0, crowd)
                    .mapToObj(number -> threads.submit(() -> {
                        try (VerbsChannel channel = VerbsChannel.connect(near, far.gid(), server.port(), options)) {
                            write(channel, "" + (10_000 + number));
                            return read(channel, 6);
                        }
                    }))
                    .toList();
            for (int i = 0; i < crowd; i++) {
                VerbsChannel accepted = server.accept();
                var _ = threads.submit(() -> {
                    try (accepted) {
                        write(accepted, read(accepted, 5));
                    }
                    return null;
                });
            }

            for (int number = 0; number < crowd; number++) {
                assertThat(answers.get(number).get()).isEqualTo("" + (10_000 + number));
            }
        }
        await().until(() -> HOTVERBS.admin().queuePairs("sim0").isEmpty()
                && HOTVERBS.admin().queuePairs("sim1").isEmpty());
    }

    @Test
    void aFullBacklogRefusesOnlyAtTheConnectTimeout() throws IOException {
        ChannelOptions options = DEFAULT.withBacklog(1).withConnectTimeout(Duration.ofSeconds(1));
        try (VerbsServer server = VerbsServer.listen(far, 0, options);
                var _ = VerbsChannel.connect(near, far.gid(), server.port())) {
            assertThatThrownBy(() -> VerbsChannel.connect(near, far.gid(), server.port(), options))
                    .isInstanceOf(ConnectException.class)
                    .hasMessageContaining("backlog is full");

            server.accept().close();
            VerbsChannel.connect(near, far.gid(), server.port()).close();
        }
    }

    @Test
    void acceptingNeedNotBlock() throws Exception {
        var news = new Semaphore(0);
        try (VerbsServer server = VerbsServer.listen(far, 0)) {
            server.onReady(news::release);
            assertThat(server.accept(Duration.ZERO)).isEmpty();
            assertThat(server.accept(Duration.ofMillis(5))).isEmpty();

            try (var _ = VerbsChannel.connect(near, far.gid(), server.port())) {
                news.acquire();
                assertThat(server.accept(Duration.ZERO)).isPresent();
            }
        }
    }

    /** A client that is slow to get its queue pair ready would let the server's retries run out. */
    @Test
    void itSendsNothingUntilTheClientHasSpoken() throws Exception {
        try (VerbsServer server = VerbsServer.listen(far, 0);
                Context context = near.open()) {
            QueuePair silent = context.createProtectionDomain()
                    .createQueuePair(QueuePairSpec.reliable(context.createCompletionQueue(256)));
            byte[] greeting = new Greeting(
                            Greeting.LATEST_VERSION,
                            UUID.randomUUID(),
                            false,
                            0,
                            new RemoteRegion(0, 1 << 14, 0),
                            1 << 14,
                            0)
                    .toBytes();
            context.dial(silent, far.gid(), server.port(), ConnectionOptions.DEFAULT.withPrivateData(greeting))
                    .awaitEstablished();

            try (var _ = VerbsChannel.connect(near, far.gid(), server.port())) {
                assertThat(server.accept(Duration.ofDays(1)))
                        .as("a later client")
                        .isPresent();
                assertThat(server.accept(Duration.ZERO)).isEmpty();
                assertThat(silent.counters().get(Counter.PACKETS_RECEIVED)).isZero();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"createCompletionChannel", "allocate", "createCompletionQueue", "createQueuePair", "register"})
    void runningOutOfMemoryRefusesOneClient(String failingCall) throws IOException {
        var hasFailed = new AtomicBoolean();
        Device faulty = FaultyDevice.of(far, (method, _) -> {
            if (method.equals(failingCall) && !hasFailed.getAndSet(true)) {
                throw new OutOfMemoryError("in a test");
            }
        });
        try (VerbsServer server = VerbsServer.listen(faulty, 0)) {
            assertThatThrownBy(() -> VerbsChannel.connect(near, far.gid(), server.port()))
                    .isInstanceOf(ConnectException.class)
                    .hasMessageContaining("out of memory");

            try (VerbsChannel next = VerbsChannel.connect(near, far.gid(), server.port())) {
                write(next, "in");
                assertThat(read(server.accept(), 2)).isEqualTo("in");
            }
        }
    }
}

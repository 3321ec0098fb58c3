package io.hotverbs.embedded.sockets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hotverbs.embedded.Hotverbs;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Opens the channels of a test from one provider, and closes them afterwards. */
final class Sockets implements AutoCloseable {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    /** A test that runs on both shows that what it expects is what the JDK does. */
    enum Kind {
        JDK,
        VERBS
    }

    record Pair(SocketChannel client, SocketChannel server) {}

    /** A call on a thread of its own. */
    record Blocked<T>(Thread thread, FutureTask<T> result) {
        /** Returns when the call is waiting. */
        static <T> Blocked<T> in(Callable<T> call) {
            var result = new FutureTask<>(call);
            Thread thread = Thread.ofPlatform().daemon().start(result);
            await().pollInterval(Duration.ofMillis(2))
                    .until(() -> result.isDone()
                            || Stream.of(thread.getStackTrace())
                                    .limit(1)
                                    .anyMatch(top -> top.isNativeMethod()
                                            && top.getMethodName().matches("park|wait|accept|poll|(read|write)v?0")));
            return new Blocked<>(thread, result);
        }
    }

    final SelectorProvider provider;

    private final Kind kind;
    private final Deque<Closeable> opened = new ArrayDeque<>();

    Sockets(Kind kind, Hotverbs hotverbs) {
        this.kind = kind;
        provider = kind == Kind.JDK ? SelectorProvider.provider() : hotverbs.service(SelectorProvider.class);
    }

    static Hotverbs startRuntime() {
        return Hotverbs.start(Map.of("hotverbs.default.cards", "false"));
    }

    <T extends Closeable> T own(T closeable) {
        opened.push(closeable);
        return closeable;
    }

    Selector selector() throws IOException {
        return own(provider.openSelector());
    }

    SocketChannel channel() throws IOException {
        return own(provider.openSocketChannel());
    }

    ServerSocketChannel listen() throws IOException {
        return own(provider.openServerSocketChannel()).bind(ANY_PORT);
    }

    /** Fails if the connection has not gone this provider's way. */
    Pair pair() throws IOException {
        try (ServerSocketChannel listener = listen()) {
            SocketChannel client = channel();
            client.connect(listener.getLocalAddress());
            var pair = new Pair(client, own(listener.accept()));
            assertWay(pair.client);
            assertWay(pair.server);
            return pair;
        }
    }

    void assertWay(SocketChannel channel) {
        assertThat(isOnVerbs(channel)).as("%s is on verbs", channel).isEqualTo(kind == Kind.VERBS);
    }

    static boolean isOnVerbs(SocketChannel channel) {
        return channel.toString().endsWith(" on nio-shm");
    }

    static byte[] randomBytes(int length) {
        var bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    static byte[] readFully(ReadableByteChannel channel, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            assertThat(channel.read(bytes)).isPositive();
        }
        return bytes.array();
    }

    @Override
    public void close() throws IOException {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }
}

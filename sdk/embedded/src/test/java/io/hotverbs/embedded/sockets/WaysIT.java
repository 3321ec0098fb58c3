package io.hotverbs.embedded.sockets;

import static io.hotverbs.embedded.sockets.Sockets.isOnVerbs;
import static io.hotverbs.embedded.sockets.Sockets.randomBytes;
import static io.hotverbs.embedded.sockets.Sockets.readFully;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.embedded.TrippingProvider;
import io.hotverbs.embedded.sockets.Sockets.Blocked;
import io.hotverbs.embedded.sockets.Sockets.Kind;
import io.hotverbs.verbs.admin.SwapRecord;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.TabularData;
import javax.net.ServerSocketFactory;
import javax.net.SocketFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Which way a connection goes, and what becomes of it when that way changes. */
class WaysIT {
    @AutoClose
    private final Hotverbs hotverbs = Sockets.startRuntime();

    @AutoClose
    private final Sockets sockets = new Sockets(Kind.VERBS, hotverbs);

    private static void assertCarries(SocketChannel from, SocketChannel to) throws IOException {
        from.write(ByteBuffer.wrap(randomBytes(1000)));
        assertThat(readFully(to, 1000)).isEqualTo(randomBytes(1000));
    }

    private static List<Path> entriesOf(ServerSocketChannel listener) throws IOException {
        try (Stream<Path> files = Files.list(Path.of("/dev/shm"))) {
            String name = "hotverbs-nio-.*-" + listener.socket().getLocalPort() + "(-at-.*)?";
            return files.filter(file -> file.getFileName().toString().matches(name))
                    .toList();
        }
    }

    @Test
    void plainPeersGetTcpWithNothingAddedAndTheCountersSayWhy() throws Exception {
        ServerSocketChannel listener = sockets.listen();
        SocketChannel plainClient = sockets.own(SocketChannel.open(listener.getLocalAddress()));
        assertCarries(sockets.own(listener.accept()), plainClient);

        ServerSocketChannel plainListener =
                sockets.own(ServerSocketChannel.open()).bind(Sockets.ANY_PORT);
        SocketChannel client = sockets.channel();
        client.connect(plainListener.getLocalAddress());
        assertCarries(client, sockets.own(plainListener.accept()));
        sockets.pair();

        MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
        var bean = new ObjectName("io.hotverbs:type=Sockets");
        await().until(() -> jmx.isRegistered(bean));
        var reasons = (TabularData) jmx.getAttribute(bean, "TcpByReason");
        assertThat(Stream.of("no_offer", "no_listener", "declined")
                        .map(why -> reasons.get(new Object[] {why}).get("value")))
                .containsExactly(1L, 1L, 0L);
        assertThat(List.of(jmx.getAttribute(bean, "Shm"), jmx.getAttribute(bean, "Tcp"), jmx.getAttribute(bean, "Udp")))
                .containsExactly(2L, 2L, 0L);
    }

    @Test
    void theFactoriesMakeSocketsOnVerbs() throws IOException {
        InetAddress host = InetAddress.getLoopbackAddress();
        ServerSocket listener =
                sockets.own(hotverbs.service(ServerSocketFactory.class).createServerSocket(0, 0, host));
        Socket client = sockets.own(hotverbs.service(SocketFactory.class).createSocket(host, listener.getLocalPort()));
        Socket server = sockets.own(listener.accept());
        client.getOutputStream().write(randomBytes(5000));
        client.close();

        assertThat(server.getInputStream().readAllBytes()).isEqualTo(randomBytes(5000));
        sockets.assertWay(server.getChannel());
    }

    /** The kernel gives the connection to the listener on the exact address, and the directory knows only the other. */
    @Test
    void aListenerCannotTakeAConnectionThatTheKernelHasGivenToAnother() throws IOException {
        ServerSocketChannel exact = sockets.own(ServerSocketChannel.open());
        exact.setOption(StandardSocketOptions.SO_REUSEPORT, true).bind(Sockets.ANY_PORT);
        ServerSocketChannel any = sockets.own(sockets.provider.openServerSocketChannel());
        any.setOption(StandardSocketOptions.SO_REUSEPORT, true)
                .bind(new InetSocketAddress(exact.socket().getLocalPort()));
        SocketChannel client = sockets.channel();
        client.connect(exact.getLocalAddress());

        assertThat(entriesOf(any)).hasSize(1);
        assertThat(isOnVerbs(client)).isFalse();
        assertCarries(client, sockets.own(exact.accept()));
    }

    @Test
    void anEntryThatIsWrongCostsOnlyTheDetour() throws IOException {
        ServerSocketChannel listener = sockets.listen();
        Path entry = entriesOf(listener).getFirst();
        String right = Files.readSymbolicLink(entry).toString();
        for (String wrong :
                List.of("nonsense", right.replaceAll(" fe80\\S+", " fe80::1"), right.replaceAll("\\d+$", "1"), right)) {
            Files.delete(entry);
            Files.createSymbolicLink(entry, Path.of(wrong));
            SocketChannel client = sockets.channel();
            client.connect(listener.getLocalAddress());

            assertCarries(sockets.own(listener.accept()), client);
            assertThat(isOnVerbs(client)).isEqualTo(wrong.equals(right));
        }
        listener.close();
        assertThat(entriesOf(listener)).isEmpty();
    }

    @Test
    void aSwapLosesNothingAndAPulledCardResetsBothEnds() throws Exception {
        Sockets.Pair pair = sockets.pair();
        byte[] bytes = randomBytes(8 << 20);
        var write = Blocked.in(() -> pair.client().write(ByteBuffer.wrap(bytes)));
        hotverbs.admin().swap("nio-shm", "sim:0.2.0");

        assertThat(readFully(pair.server(), bytes.length)).isEqualTo(bytes);
        assertThat(write.result().get()).isEqualTo(bytes.length);

        hotverbs.cards().unplug("nio-shm");
        for (SocketChannel end : List.of(pair.client(), pair.server())) {
            assertThatThrownBy(() -> end.read(ByteBuffer.allocate(1)))
                    .isInstanceOf(SocketException.class)
                    .hasMessage("Connection reset");
        }
        Sockets.Pair next = sockets.pair();
        assertCarries(next.client(), next.server());
    }

    @Test
    void aProviderThatThrowsInMidPacketLosesNothing() throws Exception {
        Sockets.Pair pair = sockets.pair();
        var provider = new TrippingProvider(hotverbs.context());
        byte[] bytes = randomBytes(8 << 20);
        var write = Blocked.in(() -> pair.client().write(ByteBuffer.wrap(bytes)));
        hotverbs.admin().swap("nio-shm", TrippingProvider.ID);
        provider.tripAt(10);

        assertThat(readFully(pair.server(), bytes.length)).isEqualTo(bytes);
        assertThat(write.result().get()).isEqualTo(bytes.length);
        assertThat(hotverbs.admin().history().getLast().cause()).isEqualTo(SwapRecord.Cause.RECOVERY);
    }

    @Test
    void closedConnectionsKeepNoDescriptors() throws IOException {
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        sockets.pair();
        sockets.listen();
        long before = system.getOpenFileDescriptorCount();
        for (int i = 0; i < 50; i++) {
            Sockets.Pair pair = sockets.pair();
            pair.client().write(ByteBuffer.allocate(i % 2));
            (i % 4 < 2 ? pair.client() : pair.server()).close();
            pair.client().close();
            pair.server().close();
        }
        await().until(() -> system.getOpenFileDescriptorCount() < before + 10);
    }
}

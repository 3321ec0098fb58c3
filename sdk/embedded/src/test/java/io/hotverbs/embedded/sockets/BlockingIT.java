package io.hotverbs.embedded.sockets;

import static io.hotverbs.embedded.sockets.Sockets.randomBytes;
import static io.hotverbs.embedded.sockets.Sockets.readFully;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.embedded.sockets.Sockets.Blocked;
import io.hotverbs.embedded.sockets.Sockets.Kind;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.AlreadyBoundException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.NoConnectionPendingException;
import java.nio.channels.NotYetBoundException;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Kind.class)
class BlockingIT {
    /** More than either kind of socket buffers. */
    private static final int TOO_MUCH = 32 << 20;

    @AutoClose
    private static final Hotverbs HOTVERBS = Sockets.startRuntime();

    @AutoClose
    private final Sockets sockets;

    BlockingIT(Kind kind) {
        sockets = new Sockets(kind, HOTVERBS);
    }

    @Test
    void aWriteWaitsForItsReaderAndACloseLosesNothing() throws Exception {
        Sockets.Pair pair = sockets.pair();
        byte[] bytes = randomBytes(TOO_MUCH);
        var write = Blocked.in(() -> {
            try (SocketChannel client = pair.client()) {
                return client.write(ByteBuffer.wrap(bytes));
            }
        });

        assertThat(write.result()).isNotDone();
        assertThat(Channels.newInputStream(pair.server()).readAllBytes()).isEqualTo(bytes);
        assertThat(write.result().get()).isEqualTo(TOO_MUCH);
    }

    @Test
    void aFileIsTransferredToAndFromASocket(@TempDir Path folder) throws Exception {
        Sockets.Pair pair = sockets.pair();
        Path source = Files.write(folder.resolve("source"), randomBytes(3_000_001));
        Path copy = Files.createFile(folder.resolve("copy"));
        try (var from = FileChannel.open(source);
                var to = FileChannel.open(copy, StandardOpenOption.WRITE)) {
            var sent = Blocked.in(() -> from.transferTo(0, from.size(), pair.client()));

            assertThat(to.transferFrom(pair.server(), 0, from.size()))
                    .isEqualTo(sent.result().get());
        }
        assertThat(copy).hasSameBinaryContentAs(source);
    }

    @Test
    void anInterruptClosesTheChannelAndThePeerReadsTheEnd() throws Exception {
        Sockets.Pair pair = sockets.pair();
        var read = Blocked.in(() -> pair.client().read(ByteBuffer.allocate(1)));
        read.thread().interrupt();

        assertThatThrownBy(read.result()::get).hasCauseExactlyInstanceOf(ClosedByInterruptException.class);
        assertThat(pair.client().isOpen()).isFalse();
        assertThat(pair.server().read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }

    @Test
    void anInterruptEndsAWriteAndAnAccept() throws Exception {
        SocketChannel client = sockets.pair().client();
        ServerSocketChannel listener = sockets.listen();
        for (var call :
                List.of(Blocked.in(() -> client.write(ByteBuffer.allocate(TOO_MUCH))), Blocked.in(listener::accept))) {
            call.thread().interrupt();

            assertThatThrownBy(call.result()::get).hasCauseExactlyInstanceOf(ClosedByInterruptException.class);
        }
        assertThat(List.of(client.isOpen(), listener.isOpen())).containsOnly(false);
    }

    @Test
    void aCloseEndsAReadAndAnAcceptAndFreesThePort() throws Exception {
        SocketChannel client = sockets.pair().client();
        ServerSocketChannel listener = sockets.listen();
        SocketAddress address = listener.getLocalAddress();
        var calls = List.of(Blocked.in(() -> client.read(ByteBuffer.allocate(1))), Blocked.in(listener::accept));
        client.close();
        listener.close();

        for (var call : calls) {
            assertThatThrownBy(call.result()::get).hasCauseExactlyInstanceOf(AsynchronousCloseException.class);
        }
        sockets.own(sockets.provider.openServerSocketChannel()).bind(address);
        SocketChannel next = sockets.channel();
        next.connect(address);
        sockets.assertWay(next);
    }

    @Test
    void aChannelsMonitorIsItsUsers() throws Exception {
        SocketChannel client = sockets.pair().client();
        var read = Blocked.in(() -> {
            synchronized (client) {
                return client.read(ByteBuffer.allocate(1));
            }
        });
        client.socket().close();

        assertThatThrownBy(read.result()::get).hasCauseExactlyInstanceOf(AsynchronousCloseException.class);
    }

    @Test
    void shuttingTheInputEndsARead() throws Exception {
        SocketChannel client = sockets.pair().client();
        var read = Blocked.in(() -> client.read(ByteBuffer.allocate(1)));
        client.shutdownInput();

        assertThat(read.result().get()).isEqualTo(-1);
    }

    @Test
    void aTimeoutLeavesTheSocketUsable() throws Exception {
        Sockets.Pair pair = sockets.pair();
        ServerSocket listener = sockets.listen().socket();
        listener.setSoTimeout(1);
        pair.client().socket().setSoTimeout(1);

        assertThatThrownBy(listener::accept).isInstanceOf(SocketTimeoutException.class);
        assertThatThrownBy(pair.client().socket().getInputStream()::read).isInstanceOf(SocketTimeoutException.class);

        listener.setSoTimeout(60_000);
        pair.client().socket().setSoTimeout(60_000);
        pair.server().socket().getOutputStream().write(200);
        SocketChannel next = sockets.channel();
        next.socket().connect(listener.getLocalSocketAddress(), 60_000);

        assertThat(pair.client().socket().getInputStream().read()).isEqualTo(200);
        assertThat(sockets.own(listener.accept()).getRemoteSocketAddress()).isEqualTo(next.getLocalAddress());
        sockets.assertWay(next);
    }

    @Test
    void connectionsAreAcceptedInOrderAndMaySpeakBeforeThat() throws IOException {
        ServerSocketChannel listener = sockets.listen();
        for (byte number = 0; number < 40; number++) {
            SocketChannel client = sockets.channel();
            client.connect(listener.getLocalAddress());
            client.write(ByteBuffer.wrap(new byte[] {number}));
            sockets.assertWay(client);
        }
        for (byte number = 0; number < 40; number++) {
            assertThat(readFully(sockets.own(listener.accept()), 1)).containsExactly(number);
        }
    }

    @Test
    void aListenerThatClosesResetsThoseWhoWereWaiting() throws IOException {
        ServerSocketChannel listener = sockets.listen();
        SocketAddress address = listener.getLocalAddress();
        SocketChannel waiting = sockets.channel();
        waiting.connect(address);
        listener.close();
        SocketChannel late = sockets.channel();

        assertThatThrownBy(() -> waiting.read(ByteBuffer.allocate(1))).isExactlyInstanceOf(SocketException.class);
        assertThatThrownBy(() -> late.connect(address)).isExactlyInstanceOf(ConnectException.class);
        assertThat(late.isOpen()).isFalse();
    }

    @Test
    void misuseGetsTheUsualExceptions() throws IOException {
        SocketChannel client = sockets.channel();
        ServerSocketChannel unbound = sockets.own(sockets.provider.openServerSocketChannel());
        ServerSocketChannel listener = sockets.listen();
        var unresolved = InetSocketAddress.createUnresolved("unresolved.invalid", 1);

        assertThatThrownBy(() -> client.read(ByteBuffer.allocate(1))).isInstanceOf(NotYetConnectedException.class);
        assertThatThrownBy(client::shutdownOutput).isInstanceOf(NotYetConnectedException.class);
        assertThatThrownBy(client.socket()::shutdownOutput).isExactlyInstanceOf(SocketException.class);
        assertThatThrownBy(client::finishConnect).isInstanceOf(NoConnectionPendingException.class);
        assertThatThrownBy(() -> client.connect(unresolved)).isInstanceOf(UnresolvedAddressException.class);
        assertThatThrownBy(() -> client.socket().connect(unresolved)).isInstanceOf(UnknownHostException.class);
        assertThatThrownBy(unbound::accept).isInstanceOf(NotYetBoundException.class);
        assertThatThrownBy(unbound.socket()::accept).isExactlyInstanceOf(SocketException.class);
        assertThatThrownBy(() -> unbound.bind(unresolved)).isInstanceOf(UnresolvedAddressException.class);
        assertThatThrownBy(() -> unbound.bind(listener.getLocalAddress())).isInstanceOf(BindException.class);
        assertThatThrownBy(() -> listener.bind(null)).isInstanceOf(AlreadyBoundException.class);
    }

    @Test
    void virtualThreadsServeManyConnectionsAtOnce() throws Exception {
        int clients = 150;
        ServerSocketChannel listener =
                sockets.own(sockets.provider.openServerSocketChannel()).bind(Sockets.ANY_PORT, clients);
        byte[] message = randomBytes(20_000);
        List<Future<byte[]>> echoes = new ArrayList<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < clients; i++) {
                SocketChannel client = sockets.channel();
                var _ = threads.submit(() -> {
                    try (SocketChannel server = listener.accept()) {
                        return server.write(ByteBuffer.wrap(readFully(server, message.length)));
                    }
                });
                echoes.add(threads.submit(() -> {
                    client.connect(listener.getLocalAddress());
                    client.write(ByteBuffer.wrap(message));
                    sockets.assertWay(client);
                    return readFully(client, message.length);
                }));
            }
        }
        assertThat(echoes).allSatisfy(echo -> assertThat(echo.get()).isEqualTo(message));
    }
}

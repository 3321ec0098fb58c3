package io.hotverbs.bench.blocking;

import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.admin.CardSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Callable;

/** How a client reaches the service: {@code tcp}, or the byte channel on the link {@code shm} or {@code udp}. */
record Way(String name) {
    private static final String SERVER = "127.0.0.1";
    private static final int PORT = 13_399;
    private static final InetSocketAddress SOCKET = new InetSocketAddress(InetAddress.ofLiteral(SERVER), PORT);

    Callable<ByteChannel> listen() throws IOException {
        if (name.equals("tcp")) {
            ServerSocketChannel server = ServerSocketChannel.open().bind(SOCKET);
            return () -> withoutDelay(server.accept());
        }
        return VerbsServer.listen(plug(SERVER), PORT)::accept;
    }

    Callable<ByteChannel> dialler() {
        if (name.equals("tcp")) {
            return () -> withoutDelay(SocketChannel.open(SOCKET));
        }
        Device device = plug("127.0.0.2");
        return () -> VerbsChannel.connect(device, Gid.parse(SERVER), PORT);
    }

    private static SocketChannel withoutDelay(SocketChannel socket) throws IOException {
        return socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    }

    @SuppressWarnings("MustBeClosedChecker") // it lives as long as the process
    private Device plug(String address) {
        Hotverbs hotverbs = Hotverbs.start();
        hotverbs.cards().plug(CardSpec.of("bench0", "sim").link(name).address(address));
        return hotverbs.device("bench0");
    }
}

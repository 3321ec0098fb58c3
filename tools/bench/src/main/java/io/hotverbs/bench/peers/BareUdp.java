package io.hotverbs.bench.peers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;

/** Datagrams on loopback with no protocol at all. For bandwidth the server streams, and the client counts what arrives. */
public final class BareUdp {
    private static final int LARGE_BYTES = 60 << 10;
    private static final int SERVER_PORT = 13_300;

    private final DatagramChannel socket;
    private final ByteBuffer buffer;

    private BareUdp(DatagramChannel socket, int bytes) {
        this.socket = socket;
        this.buffer = ByteBuffer.allocateDirect(bytes);
    }

    public static void main(String[] arguments) throws IOException {
        var end = new Timing.End(arguments);
        boolean latency = end.test().equals("latency");
        try (DatagramChannel socket = DatagramChannel.open(StandardProtocolFamily.INET);
                var _ = end.pin()) {
            socket.setOption(StandardSocketOptions.SO_RCVBUF, 8 << 20)
                    .bind(addressOf(end.isServer()))
                    .connect(addressOf(!end.isServer()));
            socket.configureBlocking(false);
            var udp = new BareUdp(socket, latency ? Timing.MESSAGE_BYTES : LARGE_BYTES);
            Files.createFile(end.shared().resolve("bound-" + end.isServer()));
            while (!Files.exists(end.shared().resolve("bound-" + !end.isServer()))) {
                Thread.onSpinWait();
            }
            while (end.isServer()) {
                if (latency) {
                    udp.receive();
                }
                udp.send();
            }
            System.out.println(latency ? Timing.oneWayUs(udp::send, udp::receive) : Timing.perNs(udp::receive));
        }
    }

    private static InetSocketAddress addressOf(boolean server) {
        return new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), SERVER_PORT + (server ? 0 : 1));
    }

    private void send() {
        try {
            socket.write(buffer.clear());
        } catch (PortUnreachableException clientIsDone) {
            // The server is about to be killed.
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private long receive() {
        try {
            int bytes;
            do {
                bytes = socket.read(buffer.clear());
            } while (bytes == 0);
            return bytes;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

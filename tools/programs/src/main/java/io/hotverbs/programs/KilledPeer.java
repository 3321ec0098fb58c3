package io.hotverbs.programs;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/**
 * Prints how many milliseconds after a client has been killed its server's read ends: the median of several clients. Each has two
 * connections, and the argument says which is read: its {@code channel} or its {@code socket}.
 */
public final class KilledPeer {
    private static final int CLIENTS = 15;
    private static final Duration TIME_TO_SETTLE = Duration.ofMillis(500);

    private KilledPeer() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        InetAddress host = InetAddress.getLoopbackAddress();
        if (arguments[0].equals("client")) {
            int port = Integer.parseInt(arguments[1]);
            try (var channel = SocketChannel.open(new InetSocketAddress(host, port));
                    var _ = new Socket(host, port)) {
                channel.read(ByteBuffer.allocate(1));
            }
            return;
        }
        try (var listener = ServerSocketChannel.open().bind(new InetSocketAddress(host, 0))) {
            var times = new double[CLIENTS];
            for (int client = 0; client < CLIENTS; client++) {
                times[client] = millisecondsToNotice(listener, arguments[0].equals("channel"));
            }
            Arrays.sort(times);
            System.out.println(times[CLIENTS / 2]);
        }
    }

    private static double millisecondsToNotice(ServerSocketChannel listener, boolean readsChannel)
            throws IOException, InterruptedException {
        Process peer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        KilledPeer.class.getName(),
                        "client",
                        "" + listener.socket().getLocalPort())
                .redirectError(Redirect.INHERIT)
                .start();
        try (SocketChannel ofChannel = listener.accept();
                SocketChannel ofSocket = listener.accept()) {
            Thread.sleep(TIME_TO_SETTLE);
            long startNs = System.nanoTime();
            peer.toHandle().destroyForcibly();
            try {
                (readsChannel ? ofChannel : ofSocket).read(ByteBuffer.allocate(1));
            } catch (SocketException _) {
                // A reset tells it as well as the end of the stream does.
            }
            return (System.nanoTime() - startNs) / 1e6;
        }
    }
}

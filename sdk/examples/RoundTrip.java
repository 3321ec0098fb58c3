import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** Times round trips to a second process, for some seconds. It knows nothing of Hotverbs: run this file with it and without. */
public class RoundTrip {
    private static final InetAddress HOST = InetAddress.getLoopbackAddress();

    public static void main(String[] arguments) throws Exception {
        if (arguments.length == 2) {
            echo(Integer.parseInt(arguments[1]));
            return;
        }
        try (var listener = ServerSocketChannel.open().bind(new InetSocketAddress(HOST, 0))) {
            String java = System.getProperty("java.home") + "/bin/java";
            String source = System.getProperty("jdk.launcher.sourcefile");
            String port = "" + listener.socket().getLocalPort();
            Process second = new ProcessBuilder(java, source, "echo", port).inheritIO().start();
            try (SocketChannel peer = listener.accept()) {
                time(peer, arguments.length == 0 ? 8 : Integer.parseInt(arguments[0]));
            }
            second.waitFor();
        }
    }

    private static void time(SocketChannel peer, int seconds) throws IOException {
        ByteBuffer message = ByteBuffer.allocate(1);
        for (int second = 0; second < seconds; second++) {
            long trips = 0;
            for (long start = System.nanoTime(); System.nanoTime() - start < 1_000_000_000; trips++) {
                peer.write(message.clear());
                peer.read(message.clear());
            }
            System.out.printf("%.1f microseconds a round trip%n", 1e6 / trips);
        }
    }

    private static void echo(int port) throws IOException {
        try (var peer = SocketChannel.open(new InetSocketAddress(HOST, port))) {
            ByteBuffer message = ByteBuffer.allocate(1);
            while (peer.read(message.clear()) >= 0) {
                peer.write(message.flip());
            }
        }
    }
}

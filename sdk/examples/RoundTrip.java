import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** Times round trips between two socket channels, once a second. It knows nothing of Hotverbs: run it with and without. */
public class RoundTrip {
    public static void main(String[] arguments) throws Exception {
        int seconds = arguments.length == 0 ? 8 : Integer.parseInt(arguments[0]);
        try (var listener = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                var client = SocketChannel.open(listener.getLocalAddress());
                var server = listener.accept()) {
            Thread echo = new Thread(() -> echo(server));
            echo.start();
            ByteBuffer message = ByteBuffer.allocate(1);
            for (int second = 0; second < seconds; second++) {
                long trips = 0;
                for (long start = System.nanoTime(); System.nanoTime() - start < 1_000_000_000; trips++) {
                    client.write(message.clear());
                    client.read(message.clear());
                }
                System.out.printf("%.1f microseconds a round trip%n", 1e6 / trips);
            }
            client.shutdownOutput();
            echo.join();
        }
    }

    private static void echo(SocketChannel channel) {
        ByteBuffer message = ByteBuffer.allocate(1);
        try {
            while (channel.read(message.clear()) >= 0) {
                channel.write(message.flip());
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

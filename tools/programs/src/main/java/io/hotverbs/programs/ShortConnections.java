package io.hotverbs.programs;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** Prints how many connections a second one thread can make to itself, each for one byte. */
public final class ShortConnections {
    private ShortConnections() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        var listener = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        var rate = new ReplyRate();
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                try (var client = SocketChannel.open(listener.getLocalAddress());
                        var server = listener.accept()) {
                    client.write(ByteBuffer.allocate(1));
                    server.read(ByteBuffer.allocate(1));
                    // Otherwise TCP runs out of ports.
                    server.socket().setSoLinger(true, 0);
                } catch (IOException failure) {
                    System.err.println("failed: " + failure);
                    System.exit(1);
                }
                rate.onReply();
            }
        });
        System.out.println(rate.warmUp().measurePerSecond());
    }
}

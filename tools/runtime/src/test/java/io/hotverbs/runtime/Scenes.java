package io.hotverbs.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Small programs on the JDK alone, for {@code hotverbs run}. The arguments are a scene, a host, a port and a size. */
final class Scenes {
    private Scenes() {}

    static byte[] bytes(int count) {
        var bytes = new byte[count];
        new Random(count).nextBytes(bytes);
        return bytes;
    }

    static void main(String[] arguments) throws Exception {
        var address = new InetSocketAddress(arguments[1], Integer.parseInt(arguments[2]));
        byte[] bytes = bytes(Integer.parseInt(arguments[3]));
        switch (arguments[0]) {
            case "inspect" -> inspect(address);
            case "send-and-exit" -> {
                SocketChannel.open(address).write(ByteBuffer.wrap(bytes));
                System.exit(7);
            }
            case "send-and-halt" -> {
                try (SocketChannel server = SocketChannel.open(address)) {
                    server.write(ByteBuffer.wrap(bytes));
                }
                Runtime.getRuntime().halt(0);
            }
            case "send-when-ending" -> sendWhenEnding(SocketChannel.open(address), bytes);
            case "greet" -> greet(ServerSocketChannel.open().bind(address), bytes);
            case "be-greeted" -> beGreeted(address, bytes);
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    /** Leaves everything open. */
    private static void inspect(InetSocketAddress address) throws IOException {
        SocketChannel channel =
                SocketChannel.open(ServerSocketChannel.open().bind(address).getLocalAddress());
        System.out.println("another provider " + !channel.provider().equals(SelectorProvider.provider()));
        for (String name : List.of("org.slf4j.Logger", "org.osgi.framework.Bundle", "io.hotverbs.verbs.Device")) {
            System.out.println(name + " " + (ClassLoader.getSystemResource(name.replace('.', '/') + ".class") != null));
        }
        System.out.println("sun.nio.ch " + Object.class.getModule().isExported("sun.nio.ch", Scenes.class.getModule()));
    }

    private static void sendWhenEnding(SocketChannel channel, byte[] bytes) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                channel.read(ByteBuffer.allocate(1));
                channel.write(ByteBuffer.wrap(bytes));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }));
        System.out.println("connected");
        Thread.currentThread().join();
    }

    /** Speaks first, and then echoes. */
    private static void greet(ServerSocketChannel listener, byte[] bytes) throws IOException {
        System.out.println("listening on " + listener.socket().getLocalPort());
        while (true) {
            try (SocketChannel client = listener.accept()) {
                client.write(ByteBuffer.wrap(bytes));
                client.socket().getInputStream().transferTo(client.socket().getOutputStream());
            }
        }
    }

    private static void beGreeted(InetSocketAddress address, byte[] bytes) throws IOException {
        try (SocketChannel server = SocketChannel.open(address)) {
            boolean isRight = Arrays.equals(Channels.newInputStream(server).readNBytes(bytes.length), bytes);
            server.write(ByteBuffer.wrap(bytes(1000)));
            server.shutdownOutput();
            isRight &= Arrays.equals(Channels.newInputStream(server).readAllBytes(), bytes(1000));
            System.out.println(isRight ? "greeted" : "wrong bytes");
        } catch (ConnectException refused) {
            System.out.println(refused.getMessage());
        }
    }
}

package io.hotverbs.programs;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;
import java.util.concurrent.CountDownLatch;

/**
 * An echo service on Netty. Each client sends a message when the last has come back whole and unchanged.
 *
 * <pre>
 * serve HOST PORT                prints "listening on PORT"
 * check HOST PORT COUNT BYTES    prints "echoed COUNT"
 * measure HOST PORT CLIENTS      prints the round trips per second of 200 bytes
 * </pre>
 */
public final class NettyEcho {
    private static final int MEASURED_BYTES = 200;

    private final EventLoopGroup loops = new MultiThreadIoEventLoopGroup(NioIoHandler.newFactory());
    private final InetSocketAddress server;

    private NettyEcho(InetSocketAddress server) {
        this.server = server;
    }

    public static void main(String[] arguments) throws InterruptedException {
        var echo = new NettyEcho(new InetSocketAddress(arguments[1], Integer.parseInt(arguments[2])));
        switch (arguments[0]) {
            case "serve" -> echo.serve();
            case "check" -> echo.check(Integer.parseInt(arguments[3]), Integer.parseInt(arguments[4]));
            default -> echo.measure(Integer.parseInt(arguments[3]));
        }
    }

    private void serve() throws InterruptedException {
        Channel listener = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childHandler(new Mirror())
                .bind(server)
                .sync()
                .channel();
        System.out.println("listening on " + ((InetSocketAddress) listener.localAddress()).getPort());
    }

    private void check(int count, int bytes) throws InterruptedException {
        var left = new CountDownLatch(count);
        connect(new Client(bytes, left::countDown));
        left.await();
        System.out.println("echoed " + count);
        System.exit(0);
    }

    private void measure(int clients) throws InterruptedException {
        var rate = new ReplyRate();
        for (int client = 0; client < clients; client++) {
            connect(new Client(MEASURED_BYTES, rate::onReply));
        }
        System.out.println(rate.warmUp().measurePerSecond());
        System.exit(0);
    }

    private void connect(Client client) {
        var _ = new Bootstrap()
                .group(loops)
                .channel(NioSocketChannel.class)
                .handler(client)
                .connect(server)
                .addListener(outcome -> {
                    if (!outcome.isSuccess()) {
                        fail(outcome.cause());
                    }
                });
    }

    private static void fail(Object why) {
        System.err.println("failed: " + why);
        System.exit(1);
    }

    @ChannelHandler.Sharable
    private static final class Mirror extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            var _ = context.write(bytes);
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            context.flush();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            var _ = context.close();
        }
    }

    private static final class Client extends SimpleChannelInboundHandler<ByteBuf> {
        private final int messageBytes;
        private final Runnable onReply;
        private long sent;
        private long received;

        Client(int messageBytes, Runnable onReply) {
            this.messageBytes = messageBytes;
            this.onReply = onReply;
        }

        /** A prime, so that no two buffers' worth of the stream look alike. */
        private static byte byteAt(long position) {
            return (byte) (position % 251);
        }

        @Override
        public void channelActive(ChannelHandlerContext context) {
            var message = new byte[messageBytes];
            for (int i = 0; i < message.length; i++) {
                message[i] = byteAt(sent++);
            }
            var _ = context.writeAndFlush(context.alloc().buffer(messageBytes).writeBytes(message));
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
            var piece = new byte[bytes.readableBytes()];
            bytes.readBytes(piece);
            for (byte value : piece) {
                if (value != byteAt(received++)) {
                    fail("byte " + received + " is wrong");
                }
            }
            if (received == sent) {
                onReply.run();
                channelActive(context);
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            fail("the server has closed the connection");
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            fail(failure);
        }
    }
}

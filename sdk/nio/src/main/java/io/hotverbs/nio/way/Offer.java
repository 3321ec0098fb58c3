package io.hotverbs.nio.way;

import io.hotverbs.verbs.Gid;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;

/**
 * Names a TCP connection. A client sends it first on a new byte channel, to offer that channel in the connection's place. The
 * answer is how many bytes the server has already written to TCP, or {@link #DECLINED}.
 */
public record Offer(Gid client, int clientPort, Gid server, int serverPort) {
    static final long DECLINED = -1;

    /** More than the kernel's buffers hold, since the client reads nothing before the answer. */
    public static final int MOST_EARLY_BYTES = 64 << 20;

    /** "HVN" and the version. */
    private static final int MAGIC = 0x4856_4e01;

    private static final int BYTES = Integer.BYTES + 2 * (2 * Long.BYTES + Character.BYTES);

    /** Returns the offer that would name an accepted connection. */
    public static Offer forAccepted(SocketChannel tcp) throws IOException {
        return of(tcp.getRemoteAddress(), tcp.getLocalAddress());
    }

    static Offer of(SocketAddress client, SocketAddress server) {
        var from = (InetSocketAddress) client;
        var to = (InetSocketAddress) server;
        return new Offer(Gid.of(from.getAddress()), from.getPort(), Gid.of(to.getAddress()), to.getPort());
    }

    static Offer readFrom(ReadableByteChannel channel) throws IOException {
        ByteBuffer in = read(channel, BYTES);
        if (in.getInt() != MAGIC) {
            throw new ProtocolException("the client speaks another protocol");
        }
        return new Offer(
                new Gid(in.getLong(), in.getLong()), in.getChar(), new Gid(in.getLong(), in.getLong()), in.getChar());
    }

    void writeTo(WritableByteChannel channel) throws IOException {
        ByteBuffer out = ByteBuffer.allocate(BYTES).putInt(MAGIC);
        out.putLong(client.high()).putLong(client.low()).putChar((char) clientPort);
        out.putLong(server.high()).putLong(server.low()).putChar((char) serverPort);
        channel.write(out.flip());
    }

    static long readAnswer(ReadableByteChannel channel) throws IOException {
        long answer = read(channel, Long.BYTES).getLong();
        if (answer < DECLINED || answer > MOST_EARLY_BYTES) {
            throw new ProtocolException("the server speaks another protocol");
        }
        return answer;
    }

    static void writeAnswer(WritableByteChannel channel, long answer) throws IOException {
        channel.write(ByteBuffer.allocate(Long.BYTES).putLong(answer).flip());
    }

    private static ByteBuffer read(ReadableByteChannel channel, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (channel.read(bytes) < 0) {
                throw new EOFException("the peer has closed the channel");
            }
        }
        return bytes.flip();
    }

    /** Returns an address and its port, without the host name that a program may have attached. */
    static String text(SocketAddress address) {
        var end = (InetSocketAddress) address;
        Gid host = Gid.of(end.getAddress());
        return (host.isIpv4() ? host.toString() : "[" + host + "]") + ":" + end.getPort();
    }
}

package io.hotverbs.nio.socket;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.IllegalBlockingModeException;

/** A {@link ChannelSocket}'s input, which keeps to its timeout. */
final class SocketInput extends InputStream {
    private final VerbsSocketChannel channel;

    SocketInput(VerbsSocketChannel channel) {
        this.channel = channel;
    }

    @Override
    public int read() throws IOException {
        var one = new byte[1];
        return read(one) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer[] target = {ByteBuffer.wrap(bytes, offset, length)};
        if (length == 0) {
            return 0;
        } else if (channel.isOpen() && !channel.isBlocking()) {
            throw new IllegalBlockingModeException();
        }
        return (int) channel.read(
                target,
                0,
                1,
                Sockets.toTimeout(channel.tcp.isOpen() ? channel.tcp.socket().getSoTimeout() : 0));
    }

    @Override
    public int available() throws IOException {
        return channel.connectedFlow().available();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}

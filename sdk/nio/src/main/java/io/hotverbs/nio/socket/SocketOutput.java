package io.hotverbs.nio.socket;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.IllegalBlockingModeException;

/** A {@link ChannelSocket}'s output. */
final class SocketOutput extends OutputStream {
    private final VerbsSocketChannel channel;

    SocketOutput(VerbsSocketChannel channel) {
        this.channel = channel;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer source = ByteBuffer.wrap(bytes, offset, length);
        while (source.hasRemaining()) {
            if (channel.isOpen() && !channel.isBlocking()) {
                throw new IllegalBlockingModeException();
            }
            channel.write(source);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}

package io.hotverbs.console.protocol;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.attribute.UserPrincipal;
import jdk.net.ExtendedSocketOptions;

/** Frames on a Unix socket. Any thread may send, and one receives. An interrupt of either closes it. */
public final class FrameChannel implements AutoCloseable {
    public static final int MOST_BODY_BYTES = 1 << 20;

    private static final int HEADER_BYTES = 1 + Integer.BYTES;

    private final SocketChannel socket;

    public FrameChannel(SocketChannel socket) {
        this.socket = socket;
    }

    /** Returns whose process the other end is, as the kernel says. */
    public UserPrincipal peer() throws IOException {
        return socket.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
    }

    public synchronized void send(Frame frame) throws IOException {
        byte[] body = frame.bytes();
        ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + body.length)
                .put(frame.type().code)
                .putInt(body.length)
                .put(body)
                .flip();
        while (bytes.hasRemaining()) {
            socket.write(bytes);
        }
    }

    public Frame receive() throws IOException {
        ByteBuffer header = read(HEADER_BYTES);
        int length = header.getInt(1);
        for (Frame.Type type : Frame.Type.values()) {
            if (type.code == header.get(0) && length >= 0 && length <= MOST_BODY_BYTES) {
                return new Frame(type, read(length));
            }
        }
        throw new ProtocolException("the other end does not speak the protocol of attach");
    }

    private ByteBuffer read(int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (socket.read(bytes) < 0) {
                throw new EOFException("the other end has gone");
            }
        }
        return bytes;
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException _) {
            // The descriptor is released all the same.
        }
    }
}

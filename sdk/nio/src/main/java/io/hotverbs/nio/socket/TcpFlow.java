package io.hotverbs.nio.socket;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** Leaves everything to the JDK's channel, waiting included. */
record TcpFlow(SocketChannel tcp) implements Flow {
    @Override
    public long read(ByteBuffer[] targets, int offset, int length, long timeoutNs) throws IOException {
        prepare(tcp, timeoutNs != NO_WAIT);
        if (timeoutNs == NO_WAIT || timeoutNs == FOREVER) {
            return length == 1 ? tcp.read(targets[offset]) : tcp.read(targets, offset, length);
        }
        // Only the socket can wait for a limited time. It has the timeout too.
        ByteBuffer target = targets[offset];
        Socket socket = tcp.socket();
        return socket.isInputShutdown()
                ? -1
                : socket.getInputStream()
                        .read(target.array(), target.arrayOffset() + target.position(), target.remaining());
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length, boolean blocks) throws IOException {
        prepare(tcp, blocks);
        return length == 1 ? tcp.write(sources[offset]) : tcp.write(sources, offset, length);
    }

    /** The channel does not block while an offer is possible, whichever mode its user has chosen. */
    static void prepare(SocketChannel tcp, boolean blocks) throws IOException {
        if (blocks && !tcp.isBlocking()) {
            tcp.configureBlocking(true);
        }
    }

    @Override
    public int available() throws IOException {
        return tcp.socket().isInputShutdown()
                ? 0
                : tcp.socket().getInputStream().available();
    }

    @Override
    public void shutdownInput() throws IOException {
        tcp.shutdownInput();
    }

    @Override
    public void shutdownOutput() throws IOException {
        tcp.shutdownOutput();
    }

    @Override
    public void close(boolean mayLinger) throws IOException {
        tcp.close();
    }
}

package io.hotverbs.nio.socket;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.ServerSocketChannel;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A listening channel seen as a {@link ServerSocket}. Its address and options are those of the JDK's socket underneath. */
final class ChannelServerSocket extends ServerSocket {
    private final VerbsServerChannel channel;
    private final ServerSocket tcp;

    ChannelServerSocket(VerbsServerChannel channel) throws IOException {
        this.channel = channel;
        this.tcp = channel.tcp.socket();
    }

    @Override
    public void bind(@Nullable SocketAddress local, int backlog) throws IOException {
        Sockets.call(() -> channel.bind(local, backlog));
    }

    @Override
    public Socket accept() throws IOException {
        int timeoutMs = isClosed() ? 0 : getSoTimeout();
        return Sockets.call(() -> {
            VerbsSocketChannel next =
                    timeoutMs > 0 && !channel.isBlocking() ? null : channel.accept(Sockets.toTimeout(timeoutMs));
            if (next == null) {
                throw new IllegalBlockingModeException();
            }
            return next.socket();
        });
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    @Override
    public ServerSocketChannel getChannel() {
        return channel;
    }

    @Override
    public <T> ServerSocket setOption(SocketOption<T> name, T value) throws IOException {
        tcp.setOption(name, value);
        return this;
    }

    @Override
    public <T> T getOption(SocketOption<T> name) throws IOException {
        return tcp.getOption(name);
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return tcp.supportedOptions();
    }

    @Override
    public boolean isBound() {
        return tcp.isBound();
    }

    @Override
    public boolean isClosed() {
        return tcp.isClosed();
    }

    @Override
    public @Nullable InetAddress getInetAddress() {
        return tcp.getInetAddress();
    }

    @Override
    public int getLocalPort() {
        return tcp.getLocalPort();
    }

    @Override
    public void setSoTimeout(int timeoutMs) throws SocketException {
        tcp.setSoTimeout(timeoutMs);
    }

    @Override
    public int getSoTimeout() throws IOException {
        return tcp.getSoTimeout();
    }

    @Override
    public void setReuseAddress(boolean on) throws SocketException {
        tcp.setReuseAddress(on);
    }

    @Override
    public boolean getReuseAddress() throws SocketException {
        return tcp.getReuseAddress();
    }

    @Override
    public void setReceiveBufferSize(int bytes) throws SocketException {
        tcp.setReceiveBufferSize(bytes);
    }

    @Override
    public int getReceiveBufferSize() throws SocketException {
        return tcp.getReceiveBufferSize();
    }

    @Override
    public String toString() {
        return tcp.toString();
    }
}

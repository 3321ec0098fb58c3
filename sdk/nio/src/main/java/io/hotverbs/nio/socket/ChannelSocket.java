package io.hotverbs.nio.socket;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.UnknownHostException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.SocketChannel;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A channel seen as a {@link Socket}. Addresses and options are those of the JDK's socket underneath. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized")
final class ChannelSocket extends Socket {
    private final VerbsSocketChannel channel;
    private final Socket tcp;

    ChannelSocket(VerbsSocketChannel channel) {
        super(Proxy.NO_PROXY);
        this.channel = channel;
        this.tcp = channel.tcp.socket();
    }

    @Override
    public void connect(SocketAddress remote, int timeoutMs) throws IOException {
        if (remote == null || timeoutMs < 0) {
            throw new IllegalArgumentException("cannot connect to " + remote + " within " + timeoutMs + " ms");
        } else if (remote instanceof InetSocketAddress server && server.isUnresolved()) {
            if (open().isConnected()) {
                throw new SocketException("Already connected");
            }
            close();
            throw new UnknownHostException(server.toString());
        } else if (!channel.isBlocking()) {
            throw new IllegalBlockingModeException();
        }
        Sockets.call(() -> channel.connect(remote, Sockets.toTimeout(timeoutMs)));
    }

    @Override
    public void bind(@Nullable SocketAddress local) throws IOException {
        Sockets.call(() -> channel.bind(local));
    }

    @Override
    public InputStream getInputStream() throws IOException {
        requireUsable(channel.isInputShut, "input");
        return new SocketInput(channel);
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        requireUsable(channel.isOutputShut, "output");
        return new SocketOutput(channel);
    }

    private void requireUsable(boolean isShut, String direction) throws SocketException {
        var _ = open();
        if (!isConnected() || isShut) {
            throw new SocketException(isShut ? "Socket " + direction + " is shutdown" : "Socket is not connected");
        }
    }

    /** On verbs, the JDK's socket stays open for a while after this one. */
    private Socket open() throws SocketException {
        if (isClosed()) {
            throw new SocketException("Socket is closed");
        }
        return tcp;
    }

    @Override
    public void sendUrgentData(int data) throws IOException {
        var _ = channel.connectedFlow();
        tcp.sendUrgentData(data);
    }

    @Override
    public void shutdownInput() throws IOException {
        Sockets.call(channel::shutdownInput);
    }

    @Override
    public void shutdownOutput() throws IOException {
        Sockets.call(channel::shutdownOutput);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    @Override
    public SocketChannel getChannel() {
        return channel;
    }

    @Override
    public boolean isConnected() {
        return channel.isConnected();
    }

    @Override
    public boolean isClosed() {
        return !channel.isOpen();
    }

    @Override
    public boolean isInputShutdown() {
        return channel.isInputShut;
    }

    @Override
    public boolean isOutputShutdown() {
        return channel.isOutputShut;
    }

    @Override
    public InetAddress getLocalAddress() {
        return (!isClosed() && tcp.getLocalSocketAddress() instanceof InetSocketAddress local
                        ? local
                        : new InetSocketAddress(0))
                .getAddress();
    }

    @Override
    public <T> Socket setOption(SocketOption<T> name, T value) throws IOException {
        channel.setOption(name, value);
        return this;
    }

    @Override
    public <T> T getOption(SocketOption<T> name) throws IOException {
        return channel.getOption(name);
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return channel.supportedOptions();
    }

    @Override
    public boolean isBound() {
        return tcp.isBound();
    }

    @Override
    public @Nullable InetAddress getInetAddress() {
        return tcp.getInetAddress();
    }

    @Override
    public int getPort() {
        return tcp.getPort();
    }

    @Override
    public int getLocalPort() {
        return tcp.getLocalPort();
    }

    @Override
    public @Nullable SocketAddress getRemoteSocketAddress() {
        return tcp.getRemoteSocketAddress();
    }

    @Override
    public @Nullable SocketAddress getLocalSocketAddress() {
        return tcp.getLocalSocketAddress();
    }

    @Override
    public void setSoTimeout(int timeoutMs) throws SocketException {
        open().setSoTimeout(timeoutMs);
    }

    @Override
    public int getSoTimeout() throws SocketException {
        return open().getSoTimeout();
    }

    @Override
    public void setTcpNoDelay(boolean on) throws SocketException {
        open().setTcpNoDelay(on);
    }

    @Override
    public boolean getTcpNoDelay() throws SocketException {
        return open().getTcpNoDelay();
    }

    @Override
    public void setSoLinger(boolean on, int seconds) throws SocketException {
        open().setSoLinger(on, seconds);
    }

    @Override
    public int getSoLinger() throws SocketException {
        return open().getSoLinger();
    }

    @Override
    public void setOOBInline(boolean on) throws SocketException {
        open().setOOBInline(on);
    }

    @Override
    public boolean getOOBInline() throws SocketException {
        return open().getOOBInline();
    }

    @Override
    public void setSendBufferSize(int bytes) throws SocketException {
        open().setSendBufferSize(bytes);
    }

    @Override
    public int getSendBufferSize() throws SocketException {
        return open().getSendBufferSize();
    }

    @Override
    public void setReceiveBufferSize(int bytes) throws SocketException {
        open().setReceiveBufferSize(bytes);
    }

    @Override
    public int getReceiveBufferSize() throws SocketException {
        return open().getReceiveBufferSize();
    }

    @Override
    public void setKeepAlive(boolean on) throws SocketException {
        open().setKeepAlive(on);
    }

    @Override
    public boolean getKeepAlive() throws SocketException {
        return open().getKeepAlive();
    }

    @Override
    public void setTrafficClass(int trafficClass) throws SocketException {
        open().setTrafficClass(trafficClass);
    }

    @Override
    public int getTrafficClass() throws SocketException {
        return open().getTrafficClass();
    }

    @Override
    public void setReuseAddress(boolean on) throws SocketException {
        open().setReuseAddress(on);
    }

    @Override
    public boolean getReuseAddress() throws SocketException {
        return open().getReuseAddress();
    }

    @Override
    public String toString() {
        return isConnected() ? tcp.toString() : "Socket[unconnected]";
    }
}

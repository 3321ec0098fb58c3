package io.hotverbs.fabric.udp;

import io.hotverbs.fabric.link.SelectorLine;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.internal.InterruptLine;
import io.hotverbs.verbs.internal.PlainText;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import jdk.net.ExtendedSocketOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has only what Java offers everywhere, and so sends packet by packet. */
final class PortableSocket implements RoceSocket {

    private static final Logger LOG = LoggerFactory.getLogger(PortableSocket.class);

    private final DatagramChannel channel;
    private final List<SelectorLine> lines = new ArrayList<>();
    private final Gid address;
    private final int scope;
    private int trafficClass;

    PortableSocket(Gid address, int port, int scope) throws IOException {
        this.address = address;
        this.scope = scope;
        channel = DatagramChannel.open(address.isIpv4() ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6);

        try {
            if (channel.supportedOptions().contains(ExtendedSocketOptions.IP_DONTFRAGMENT)) {
                channel.setOption(ExtendedSocketOptions.IP_DONTFRAGMENT, true);
            }
            channel.setOption(StandardSocketOptions.SO_RCVBUF, WANTED_BUFFER_BYTES / 2)
                    .bind(socketAddressOf(address, port));
            // Never blocking, so that a caller's interrupt does not close it.
            channel.configureBlocking(false);
        } catch (IOException failure) {
            close();
            throw failure;
        }
    }

    private InetSocketAddress socketAddressOf(Gid gid, int port) throws IOException {
        InetAddress host = gid.toInetAddress();
        return new InetSocketAddress(
                host.isLinkLocalAddress() && !gid.isIpv4()
                        ? Inet6Address.getByAddress(null, host.getAddress(), scope)
                        : host,
                port);
    }

    @Override
    public RoceSocket openSibling() throws IOException {
        return new PortableSocket(address, 0, scope);
    }

    @Override
    public int port() {
        return channel.socket().getLocalPort();
    }

    @Override
    public boolean canBatch() {
        return false;
    }

    @Override
    public int receiveBufferBytes() throws IOException {
        return channel.getOption(StandardSocketOptions.SO_RCVBUF);
    }

    @Override
    public Outcome send(Path path, MemorySegment buffer, int at, int length, int datagramBytes) {
        try {
            if (path.trafficClass() != trafficClass) {
                trafficClass = path.trafficClass();
                channel.setOption(StandardSocketOptions.IP_TOS, trafficClass);
            }
            return channel.send(
                                    buffer.asSlice(at, length).asByteBuffer(),
                                    socketAddressOf(
                                            path.destination(),
                                            path.destination().udpPort()))
                            == 0
                    ? Outcome.FULL
                    : Outcome.GONE;
        } catch (IOException failure) {
            LOG.debug("A packet for {} is lost", path.destination(), failure);
            return Outcome.GONE;
        }
    }

    @Override
    public boolean receive(RxBatch into) {
        try {
            if (!(channel.receive(into.bytes.clear()) instanceof InetSocketAddress sender)) {
                return false;
            }
            Gid source = Gid.of(sender.getAddress());
            into.sourceHigh = source.high();
            into.sourceLow = source.low();
            into.sourcePort = sender.getPort();
            into.length = into.datagramBytes = into.bytes.position();
            return true;
        } catch (IOException failure) {
            LOG.debug("Nothing could be received", failure);
            return false;
        }
    }

    @Override
    public InterruptLine openLine(IntPredicate watchesSocket) throws IOException {
        lines.add(new SelectorLine(channel.provider()) {
            @Override
            protected void chooseSockets(int queues) throws IOException {
                watch(channel, watchesSocket.test(queues), this);
            }
        });
        return lines.getLast();
    }

    @Override
    public void close() {
        lines.forEach(SelectorLine::close);
        try {
            channel.close();
        } catch (IOException failure) {
            LOG.warn("Cannot close the socket: {}", PlainText.of(failure));
        }
    }
}

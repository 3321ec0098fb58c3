package io.hotverbs.fabric.udp;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.internal.InterruptLine;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Goes to the system directly, for the options that Java lacks: batches, and Soft-RoCE's IPv6 without a checksum. */
final class LinuxSocket implements RoceSocket {

    private static final Logger LOG = LoggerFactory.getLogger(LinuxSocket.class);

    private static final int DATAGRAM_NONBLOCKING_CLOEXEC = 2 | 0x800 | 0x8_0000;
    private static final int SOL_SOCKET = 1;
    private static final int SO_SNDBUF = 7;
    private static final int SO_RCVBUF = 8;
    private static final int SOL_IP = 0;
    private static final int IP_TOS = 1;
    private static final int IP_MTU_DISCOVER = 10;
    private static final int IP_RECVTOS = 13;
    private static final int SOL_IPV6 = 41;
    private static final int IPV6_MTU_DISCOVER = 23;
    private static final int IPV6_RECVTCLASS = 66;
    private static final int IPV6_TCLASS = 67;
    private static final int NEVER_FRAGMENT = 2;
    private static final int UDP_NO_CHECK6_RX = 102;

    private static final int EIO = 5;
    private static final int EINVAL = 22;
    private static final int EMSGSIZE = 90;
    private static final int EADDRINUSE = 98;
    private static final int EADDRNOTAVAIL = 99;

    private final Libc libc = new Libc();
    private final List<PollLine> lines = new ArrayList<>();
    private final Gid address;
    private final int scope;
    private final boolean ipv4;
    private final MessageHeader outgoing;
    private final MessageHeader incoming;
    private final int socket;
    private final int port;
    private final boolean canBatch;
    private int trafficClass;
    private boolean hasWarned;

    LinuxSocket(Gid address, int port, int scope, boolean batching) {
        this.address = address;
        this.scope = scope;
        ipv4 = address.isIpv4();
        outgoing = new MessageHeader(ipv4, scope);
        incoming = new MessageHeader(ipv4, scope);
        incoming.setAddress(address);
        incoming.setPort(port);
        socket = libc.socket(outgoing.family(), DATAGRAM_NONBLOCKING_CLOEXEC);
        if (socket < 0 || !forbidFragments() || !libc.bind(socket, incoming.socketAddress())) {
            int errno = libc.errno();
            close();
            throw UdpLink.cannotBind(
                    address,
                    port,
                    errno == EADDRINUSE ? Errno.EADDRINUSE : errno == EADDRNOTAVAIL ? Errno.EADDRNOTAVAIL : Errno.EIO,
                    libc.describe(errno));
        }
        libc.readAddress(socket, incoming.socketAddress());
        this.port = incoming.port();
        libc.setOption(socket, SOL_SOCKET, SO_RCVBUF, WANTED_BUFFER_BYTES);
        libc.setOption(socket, SOL_SOCKET, SO_SNDBUF, WANTED_BUFFER_BYTES);
        libc.setOption(socket, ipv4 ? SOL_IP : SOL_IPV6, ipv4 ? IP_RECVTOS : IPV6_RECVTCLASS, 1);
        libc.setOption(socket, MessageHeader.SOL_UDP, UDP_NO_CHECK6_RX, 1);
        libc.setOption(socket, MessageHeader.SOL_UDP, MessageHeader.UDP_GRO, batching ? 1 : 0);
        canBatch = batching && libc.setOption(socket, MessageHeader.SOL_UDP, MessageHeader.UDP_SEGMENT, 0);
    }

    /** Other processors number some of the constants differently. */
    static boolean isAvailable() {
        return System.getProperty("os.name").equals("Linux")
                && Set.of("amd64", "aarch64").contains(System.getProperty("os.arch"));
    }

    private boolean forbidFragments() {
        return libc.setOption(
                socket, ipv4 ? SOL_IP : SOL_IPV6, ipv4 ? IP_MTU_DISCOVER : IPV6_MTU_DISCOVER, NEVER_FRAGMENT);
    }

    @Override
    public RoceSocket openSibling() {
        var sibling = new LinuxSocket(address, 0, scope, canBatch);
        // Nothing is read from it.
        sibling.libc.setOption(sibling.socket, SOL_SOCKET, SO_RCVBUF, 0);
        return sibling;
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public boolean canBatch() {
        return canBatch;
    }

    @Override
    public int receiveBufferBytes() {
        return libc.option(socket, SOL_SOCKET, SO_RCVBUF);
    }

    @Override
    public Outcome send(Path path, MemorySegment buffer, int at, int length, int datagramBytes) {
        if (path.trafficClass() != trafficClass) {
            trafficClass = path.trafficClass();
            libc.setOption(socket, ipv4 ? SOL_IP : SOL_IPV6, ipv4 ? IP_TOS : IPV6_TCLASS, trafficClass);
        }
        outgoing.setAddress(path.destination());
        outgoing.setPort(path.destination().udpPort());
        outgoing.prepareToSend(buffer.address() + at, length, datagramBytes);
        return libc.sendMessage(socket, outgoing.memory) >= 0 ? Outcome.GONE : onFailure(path, length > datagramBytes);
    }

    private Outcome onFailure(Path path, boolean isBatch) {
        int errno = libc.errno();
        if (errno == Libc.EAGAIN || errno == Libc.EINTR) {
            return Outcome.FULL;
        }
        if (isBatch && (errno == EIO || errno == EINVAL)) {
            return Outcome.NO_BATCHES;
        }
        // Any other failure may pass, and shows as a peer that does not answer.
        if (errno == EMSGSIZE && !hasWarned) {
            hasWarned = true;
            LOG.warn(
                    "The way to {} takes smaller packets than the interface does. Connections that are not dialled to Hotverbs need a lower path MTU",
                    path.destination());
        }
        return errno == EMSGSIZE ? Outcome.TOO_LARGE : Outcome.GONE;
    }

    @Override
    public boolean receive(RxBatch into) {
        incoming.prepareToReceive(into);
        int length = (int) libc.receiveMessage(socket, incoming.memory);
        if (length >= 0) {
            incoming.describe(into, length);
        }
        return length >= 0;
    }

    @Override
    public InterruptLine openLine(IntPredicate watchesSocket) throws IOException {
        lines.add(new PollLine(socket, watchesSocket));
        return lines.getLast();
    }

    @Override
    public void close() {
        lines.forEach(PollLine::close);
        libc.close(socket);
    }
}

package io.hotverbs.fabric.udp;

import io.hotverbs.fabric.link.CardPort;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.PacketSource;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.ip.Envelope;
import io.hotverbs.wire.ip.Icrc;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;

/** A port on an IP network. */
public final class UdpLink extends CardPort {

    private static final long FULL_SOCKET_RETRY_NS = 100_000;

    /** What Linux charges a socket for a datagram, beyond twice its size. */
    private static final int DATAGRAM_OVERHEAD = 512;

    private static final int LEAST_WINDOW = 32;
    private static final int MOST_WINDOW = 512;
    private static final int LOOPBACK_BROADCAST = 0x7fff_ffff;

    private final UdpOptions options;
    private final Mtu mtu;
    private final int window;
    private final RoceSocket socket;
    private final TxBatch batch;
    private final DatagramReceiver receiver;
    private final SocketInterrupt socketInterrupt;

    /** The window assumes that the peer's socket buffer is as large as this one. */
    UdpLink(Gid address, UdpOptions options, Mtu mtu, RoceSocket socket) throws IOException {
        super("udp", address);
        this.options = options;
        this.mtu = mtu;
        this.socket = socket;
        window = Math.clamp(
                socket.receiveBufferBytes() / (2L * mtu.bytes() + DATAGRAM_OVERHEAD), LEAST_WINDOW, MOST_WINDOW);
        batch = new TxBatch(socket, address);
        receiver = new DatagramReceiver(socket, address, this::isAllowed);
        socketInterrupt = new SocketInterrupt("hotverbs-udp-" + address, socket, this::interrupt);
        receiveThrough(_ -> new Datagrams());
    }

    /** Binds port 4791 of one of this host's addresses, or throws with the cause. */
    public static UdpLink plug(Gid address, UdpOptions options) {
        try {
            NetworkInterface carrier = interfaceOf(address);
            Mtu mtu = mtuWithin(carrier.getMTU(), address);
            return new UdpLink(
                    address,
                    options,
                    mtu,
                    LinuxSocket.isAvailable()
                            ? new LinuxSocket(address, carrier.getIndex(), options.batching())
                            : new PortableSocket(address, carrier.getIndex()));
        } catch (IOException failure) {
            throw cannotBind(address, Errno.EIO, String.valueOf(failure.getMessage()));
        }
    }

    /** Linux gives all of 127.0.0.0/8 to the loopback interface, and lists only one of them. */
    private static NetworkInterface interfaceOf(Gid address) throws SocketException {
        InetAddress wanted = address.toInetAddress();
        NetworkInterface carrier = NetworkInterface.getByInetAddress(
                address.isIpv4() && wanted.isLoopbackAddress() && (int) address.low() != LOOPBACK_BROADCAST
                        ? InetAddress.ofLiteral("127.0.0.1")
                        : wanted);
        if (carrier == null) {
            List<Gid> own = NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .map(Gid::of)
                    .toList();
            throw cannotBind(address, Errno.EADDRNOTAVAIL, "this host does not have that address; it has " + own);
        }
        return carrier;
    }

    static Mtu mtuWithin(int interfaceMtu, Gid address) {
        int room = interfaceMtu - Envelope.MAX_BYTES - (Icrc.MAX_DATAGRAM_BYTES - Mtu.MTU_4096.bytes());
        if (room < Mtu.MTU_512.bytes()) {
            throw cannotBind(address, Errno.EINVAL, "the MTU of its interface, " + interfaceMtu + ", is too small");
        }
        return Mtu.ofBytes(Math.min(Mtu.MTU_4096.bytes(), Integer.highestOneBit(room)));
    }

    static VerbsException cannotBind(Gid address, Errno errno, String cause) {
        return new VerbsException(errno, "cannot open UDP port " + Envelope.PORT + " on " + address + ": " + cause);
    }

    private boolean isAllowed(Gid peer) {
        return options.allows(peer) || peer.equals(address());
    }

    @Override
    public Mtu mtu() {
        return mtu;
    }

    @Override
    public int window() {
        return window;
    }

    @Override
    public Route resolve(Gid destination) {
        return resolve(destination, 0);
    }

    @Override
    public Route resolve(Gid destination, int trafficClass) {
        if (destination.isMulticast()) {
            throw new VerbsException(Errno.EOPNOTSUPP, "the udp link has no multicast");
        }
        if (destination.toInetAddress().isAnyLocalAddress()) {
            throw unreachable(destination, "that is the address of no host");
        }
        if (destination.isIpv4() != address().isIpv4()) {
            throw unreachable(destination, "one is IPv4 and the other IPv6");
        }
        if (!isAllowed(destination)) {
            throw unreachable(destination, "it is not among the card's peers");
        }
        return new UdpRoute(this, new RoceSocket.Path(destination, trafficClass));
    }

    private VerbsException unreachable(Gid destination, String why) {
        return new VerbsException(
                Errno.EHOSTUNREACH, "cannot reach " + destination + " from " + address() + ": " + why);
    }

    @Override
    public void flush() {
        var _ = batch.flush();
    }

    @Override
    public void close() {
        flush();
        socketInterrupt.close();
        socket.close();
    }

    private final class Datagrams implements PacketSource {
        @Override
        public int receive(PacketHandler handler, int limit) {
            flush();
            return receiver.receive(admitting(handler), limit);
        }

        /** A datagram that is waiting already causes an interrupt at once. */
        @Override
        public long arm() {
            socketInterrupt.arm();
            return batch.isEmpty() ? Long.MAX_VALUE : FULL_SOCKET_RETRY_NS;
        }
    }

    private record UdpRoute(UdpLink link, RoceSocket.Path path) implements Route {

        @Override
        public Gid destination() {
            return path.destination();
        }

        @Override
        public MemorySegment buffer() {
            return link.batch.memory;
        }

        @Override
        public long claim(int length) {
            return link.batch.claim(path, length);
        }

        @Override
        public void commit() {
            TxBatch batch = link.batch;
            if (link.letsOut(destination(), batch.memory, batch.claimedOffset(), batch.claimedLength())) {
                batch.commit();
            }
        }

        @Override
        public boolean isPaused() {
            return false;
        }
    }
}

package io.hotverbs.verbs;

import static io.hotverbs.verbs.Errno.EINVAL;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A port's 128-bit address ({@code ibv_gid}): an IPv6 address, or an IPv4 address as {@code ::ffff:a.b.c.d}. For a modelled card on a UDP port
 * other than RoCE's, the 16 bits before the {@code ffff} hold that port.
 *
 * @param high the first eight bytes, big-endian
 * @param low the last eight bytes, big-endian
 */
public record Gid(long high, long low) {
    private static final long IPV4_MARK = 0xffffL << 32;
    private static final int ROCE_PORT = 4791;
    private static final int PORT_SHIFT = 48;
    private static final long WITHOUT_PORT = (1L << PORT_SHIFT) - 1;

    /**
     * Reads an IPv4 or IPv6 literal, or an IPv4 literal with {@code :PORT}. No name is looked up.
     *
     * @throws VerbsException {@code EINVAL} if the text is neither
     */
    public static Gid parse(String text) {
        try {
            String[] parts = text.strip().split(":", -1);
            return parts.length == 2
                    ? of(Inet4Address.ofLiteral(parts[0])).withUdpPort(Integer.parseInt(parts[1]))
                    : of(InetAddress.ofLiteral(text.strip()));
        } catch (IllegalArgumentException notALiteral) {
            throw new VerbsException(EINVAL, "'" + text + "' is not an IPv4 or IPv6 address", notALiteral);
        }
    }

    /** Returns the GID that stands for an IP address. */
    public static Gid of(InetAddress address) {
        ByteBuffer bytes = ByteBuffer.wrap(address.getAddress());
        return bytes.remaining() == Integer.BYTES
                ? new Gid(0, IPV4_MARK | Integer.toUnsignedLong(bytes.getInt()))
                : new Gid(bytes.getLong(), bytes.getLong());
    }

    /** Returns whether this is the address of a multicast group: in {@code ff00::/8} or {@code 224.0.0.0/4}. */
    public boolean isMulticast() {
        return isIpv4() ? (low & 0xf000_0000L) == 0xe000_0000L : high >>> 56 == 0xff;
    }

    /** Returns whether this stands for an IPv4 address. */
    public boolean isIpv4() {
        return high == 0 && (low & IPV4_MARK) == IPV4_MARK;
    }

    /** Returns the UDP port at which this address is reached. That is 4791, RoCE's own, unless another has been given. */
    public int udpPort() {
        return isIpv4() && low >>> PORT_SHIFT != 0 ? (int) (low >>> PORT_SHIFT) : ROCE_PORT;
    }

    /**
     * Returns the same IP address with another UDP port. Only modelled cards can reach one that is not 4791.
     *
     * @throws VerbsException {@code EINVAL} unless the port is from 1 to 65535, and the address IPv4 or the port 4791
     */
    public Gid withUdpPort(int port) {
        if (port == udpPort()) {
            return this;
        }
        if (port < 1 || port > 0xffff || !isIpv4()) {
            throw new VerbsException(
                    EINVAL,
                    isIpv4()
                            ? "a port is from 1 to 65535, and not " + port
                            : "only an IPv4 address can have a port of its own");
        }
        return new Gid(0, (low & WITHOUT_PORT) | (port == ROCE_PORT ? 0 : (long) port << PORT_SHIFT));
    }

    /** Returns the IP address that this GID stands for. */
    public InetAddress toInetAddress() {
        try {
            return InetAddress.getByAddress(ByteBuffer.allocate(16)
                    .putLong(high)
                    .putLong(withUdpPort(ROCE_PORT).low)
                    .array());
        } catch (UnknownHostException impossible) {
            throw new AssertionError("16 bytes are always an address", impossible);
        }
    }

    // Every packet is checked with this, and a record's own is slow until it has been compiled.
    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Gid gid && high == gid.high && low == gid.low;
    }

    @Override
    public final int hashCode() {
        return 31 * Long.hashCode(high) + Long.hashCode(low);
    }

    /** Returns a literal that {@link #parse} reads back. */
    @Override
    public String toString() {
        return toInetAddress().getHostAddress() + (udpPort() == ROCE_PORT ? "" : ":" + udpPort());
    }
}

package io.hotverbs.verbs;

import static io.hotverbs.verbs.Errno.EINVAL;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A port's 128-bit address ({@code ibv_gid}): an IPv6 address, or an IPv4 address as {@code ::ffff:a.b.c.d}.
 *
 * @param high the first eight bytes, big-endian
 * @param low the last eight bytes, big-endian
 */
public record Gid(long high, long low) {
    private static final long IPV4_MARK = 0xffffL << 32;

    /**
     * Reads an IPv4 or IPv6 literal. No name is looked up.
     *
     * @throws VerbsException {@code EINVAL} if the text is neither
     */
    public static Gid parse(String text) {
        try {
            return of(InetAddress.ofLiteral(text.strip()));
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
        return high == 0 && low >>> 32 == IPV4_MARK >>> 32;
    }

    /** Returns the IP address that this GID stands for. */
    public InetAddress toInetAddress() {
        try {
            return InetAddress.getByAddress(
                    ByteBuffer.allocate(16).putLong(high).putLong(low).array());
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
        return toInetAddress().getHostAddress();
    }
}

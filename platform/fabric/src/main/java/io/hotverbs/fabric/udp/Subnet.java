package io.hotverbs.fabric.udp;

import io.hotverbs.verbs.Gid;
import java.net.InetAddress;

/** The addresses that share their first bits with one. */
public record Subnet(Gid address, int bits) {

    private static final int BITS = 128;
    private static final int IPV4_BITS = 32;

    /** Reads {@code ADDRESS} or {@code ADDRESS/BITS}, or throws {@link IllegalArgumentException}. */
    public static Subnet parse(String text) {
        String[] parts = text.split("/", 2);
        Gid address = Gid.of(InetAddress.ofLiteral(parts[0]));
        int most = parts[0].contains(":") ? BITS : IPV4_BITS;
        int bits = parts.length == 1 ? most : Integer.parseInt(parts[1]);
        if (bits < 0 || bits > most) {
            throw new IllegalArgumentException(text);
        }
        return new Subnet(address, BITS - most + bits);
    }

    boolean contains(Gid other) {
        int sharedHigh = Long.numberOfLeadingZeros(address.high() ^ other.high());
        return bits
                <= sharedHigh + (sharedHigh < Long.SIZE ? 0 : Long.numberOfLeadingZeros(address.low() ^ other.low()));
    }
}

package io.hotverbs.verbs.internal;

import io.hotverbs.verbs.Gid;
import java.net.InetAddress;
import java.util.List;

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

    /** Reads a setting that lists one or more, or else returns none. */
    public static List<Subnet> read(SettingsReader reader, String key) {
        return reader.optional(
                        key,
                        "one or more addresses or subnets, such as 192.0.2.7 or 10.0.0.0/8",
                        text -> SettingsReader.items(text).isEmpty()
                                ? null
                                : SettingsReader.items(text).stream()
                                        .map(Subnet::parse)
                                        .toList())
                .orElse(List.of());
    }

    public boolean contains(Gid other) {
        // A port plays no part.
        long low = other.isIpv4() ? other.low() & 0xffff_ffff_ffffL : other.low();
        int sharedHigh = Long.numberOfLeadingZeros(address.high() ^ other.high());
        return bits <= sharedHigh + (sharedHigh < Long.SIZE ? 0 : Long.numberOfLeadingZeros(address.low() ^ low));
    }

    /** Returns what {@link #parse} reads back. */
    @Override
    public String toString() {
        int shift = BITS - IPV4_BITS;
        return !address.isIpv4()
                ? address + "/" + bits
                : bits >= shift ? address + "/" + (bits - shift) : "::ffff:" + address + "/" + bits;
    }
}

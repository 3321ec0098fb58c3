package io.hotverbs.wire.pcap;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a capture file holds.
 *
 * @param frames all records, of whatever traffic
 * @param rocePackets those that are RoCE, of which {@code packets} has the first {@link #MAX_PACKETS}
 * @param problem why the file could not be read to its end, or null
 */
public record Dissection(
        long frames,
        long rocePackets,
        long badIcrc,
        @Nullable String problem,
        List<DecodedPacket> packets) {

    public static final int MAX_PACKETS = 250_000;

    /** Throws if nothing at all can be made of it. */
    public static Dissection of(InputStream file) throws IOException {
        return new Dissector().read(CaptureReader.of(file));
    }
}

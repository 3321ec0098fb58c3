package io.hotverbs.wire.pcap;

import org.jspecify.annotations.Nullable;

/**
 * A RoCE packet in a capture.
 *
 * @param frame its place in the file, from 1
 * @param icrcValid null if the capture has only the start of the packet
 * @param version that of RoCE, 1 or 2
 */
public record DecodedPacket(
        long frame,
        long timeUs,
        String source,
        String destination,
        int opcode,
        String name,
        int destQp,
        int psn,
        int payloadBytes,
        String detail,
        @Nullable Boolean icrcValid,
        int version) {}

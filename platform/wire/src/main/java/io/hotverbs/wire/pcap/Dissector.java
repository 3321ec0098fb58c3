package io.hotverbs.wire.pcap;

import io.hotverbs.wire.ip.Envelope;
import io.hotverbs.wire.ip.Icrc;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Picks the RoCE packets out of one capture. */
final class Dissector {

    private static final int BTH_BYTES = 12;
    private static final int LOW_24 = 0xff_ffff;
    private static final int CONGESTION_NOTIFICATION = 0x81;

    private final Icrc icrc = new Icrc();
    private final List<DecodedPacket> packets = new ArrayList<>();
    private long frames;
    private long rocePackets;
    private long badIcrc;
    private long firstNs;
    private @Nullable String problem;

    Dissection read(CaptureReader reader) throws IOException {
        try {
            for (CapturedFrame frame = reader.next(); frame != null; frame = reader.next()) {
                firstNs = frames++ == 0 ? frame.timeNs() : firstNs;
                take(frame);
            }
        } catch (IOException broken) {
            if (frames == 0) {
                throw broken;
            }
            problem = "after frame " + frames + ", "
                    + Objects.requireNonNullElse(broken.getMessage(), "it ends too early");
        }
        return new Dissection(frames, rocePackets, badIcrc, problem, List.copyOf(packets));
    }

    private void take(CapturedFrame frame) {
        if (!frame.isUnderstood()) {
            problem = "frames of the link type " + frame.linkType() + " cannot be read";
        }
        ByteBuffer older = frame.roceV1Packet();
        boolean isVersion1 = older.hasRemaining();
        ByteBuffer ip = isVersion1 ? older : frame.ipPacket();
        var envelope = new Envelope();
        if (!(isVersion1 ? envelope.decodeVersion1(ip) : envelope.decode(ip)) || ip.remaining() < BTH_BYTES) {
            return;
        }
        ByteBuffer datagram = ip.slice();
        Boolean valid = datagram.capacity() < envelope.datagramBytes ? null : icrc.isValid(envelope, datagram, 0);
        badIcrc += Boolean.FALSE.equals(valid) ? 1 : 0;
        if (++rocePackets <= Dissection.MAX_PACKETS) {
            packets.add(describe(frame, isVersion1 ? 1 : 2, envelope, datagram, valid));
        }
    }

    /** What a capture has cut off counts as zeros, which leaves the headers that it kept readable. */
    private DecodedPacket describe(
            CapturedFrame frame, int version, Envelope envelope, ByteBuffer datagram, @Nullable Boolean valid) {
        byte[] packet = new byte[Math.max(0, envelope.datagramBytes - Icrc.BYTES)];
        datagram.get(0, packet, 0, Math.min(packet.length, datagram.capacity()));
        Summary summary = Summary.of(MemorySegment.ofArray(packet), 0, packet.length);
        int opcode = Byte.toUnsignedInt(datagram.get(0));
        return new DecodedPacket(
                frames,
                (frame.timeNs() - firstNs) / 1000,
                textOf(envelope.sourceHigh, envelope.sourceLow),
                textOf(envelope.destinationHigh, envelope.destinationLow),
                opcode,
                opcode == CONGESTION_NOTIFICATION ? "CNP" : summary.name(),
                datagram.getInt(4) & LOW_24,
                datagram.getInt(8) & LOW_24,
                summary.payloadBytes(),
                valid == null ? "" : summary.detail(),
                valid,
                version);
    }

    private static String textOf(long high, long low) {
        try {
            return InetAddress.getByAddress(
                            ByteBuffer.allocate(16).putLong(high).putLong(low).array())
                    .getHostAddress();
        } catch (UnknownHostException impossible) {
            throw new AssertionError("16 bytes are always an address", impossible);
        }
    }
}

package io.hotverbs.wire.pcap;

import io.hotverbs.wire.Header;
import io.hotverbs.wire.Headers;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.Syndrome;
import io.hotverbs.wire.cm.CmKind;
import io.hotverbs.wire.cm.CmMessage;
import io.hotverbs.wire.opa.FlowPsn;
import io.hotverbs.wire.opa.Frame;
import io.hotverbs.wire.opa.TidOpcode;
import io.hotverbs.wire.opa.TidPacket;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A packet in words, for people.
 *
 * @param name its opcode, or {@code NAK}, {@code TID_NAK}, {@code OPFN} or one like {@code CM_REQ} where that says more
 * @param queuePair the one that it is for
 * @param psn the PSN in its base header; a flow PSN is written {@code generation:sequence}
 * @param detail what else matters about it, or nothing
 */
public record Summary(String name, int queuePair, String psn, String detail, int payloadBytes) {

    /** All that {@link #name} can be, for a packet that is well formed. */
    public static final List<String> NAMES = Stream.of(
                    Stream.of(PacketType.values()).map(PacketType::name),
                    Stream.of(TidOpcode.values()).map(opcode -> "TID_" + opcode),
                    Stream.of(CmKind.values()).map(kind -> "CM_" + kind),
                    Stream.of("NAK", "TID_NAK", "OPFN", "CNP"))
            .flatMap(names -> names)
            .toList();

    private static final Summary MALFORMED = new Summary("MALFORMED", 0, "", "", 0);

    /** Reads a packet that starts with its base transport header. */
    public static Summary of(MemorySegment buffer, long at, int length) {
        if (length == Headers.CNP_BYTES && Headers.opcode(Headers.readHead(buffer, at)) == Headers.CNP) {
            return new Summary("CNP", Headers.destination(Headers.readHead(buffer, at)), "0", "", 0);
        }
        var packet = new Packet();
        if (!packet.decode(buffer, at, length)) {
            return MALFORMED;
        }
        return of(packet, false, CmMessage.decode(new Packet(), buffer, at, length));
    }

    public static Summary ofOmniPath(MemorySegment buffer, long at, int length) {
        var frame = new Frame();
        if (!frame.decode(buffer, at, length)) {
            return MALFORMED;
        }
        long start = at + frame.headerBytes();
        if (TidPacket.startsAt(buffer, start)) {
            var packet = new TidPacket();
            return packet.decode(buffer, start, frame.contentBytes) ? of(packet) : MALFORMED;
        }
        var packet = new Packet();
        return packet.decodeUnpadded(buffer, start, frame.contentBytes)
                ? of(packet, packet.isNegotiation(), CmMessage.decode(new Packet(), buffer, start, frame.contentBytes))
                : MALFORMED;
    }

    private static Summary of(Packet packet, boolean negotiates, @Nullable CmMessage message) {
        if (message != null) {
            return new Summary(
                    "CM_" + message.kind(),
                    packet.destination,
                    Integer.toString(packet.psn),
                    message.detail(),
                    packet.payloadLength);
        }
        boolean refuses = packet.type == PacketType.ACKNOWLEDGE && !Syndrome.isAck(packet.syndrome);
        String name = refuses ? "NAK" : negotiates ? "OPFN" : packet.type.name();
        String detail = refuses
                ? Syndrome.describe(packet.syndrome)
                : packet.type.has(Header.RETH) ? packet.messageLength + " bytes" : "";
        return new Summary(name, packet.destination, Integer.toString(packet.psn), detail, packet.payloadLength);
    }

    private static Summary of(TidPacket packet) {
        boolean refuses = packet.opcode == TidOpcode.ACK && !Syndrome.isAck(packet.syndrome);
        boolean hasIbPsn = packet.opcode.isRequest() || packet.opcode == TidOpcode.WRITE_RESP;
        boolean answersResync = FlowPsn.sequence(packet.psn) == FlowPsn.PACKETS_PER_GENERATION;
        String flow = FlowPsn.toString(packet.flowPsn);
        String detail = switch (packet.opcode) {
            case WRITE_REQ -> packet.messageLength + " bytes";
            case READ_REQ -> packet.messageLength + " bytes from " + flow;
            case WRITE_RESP -> "from " + flow;
            case RESYNC -> "to generation " + FlowPsn.resyncTarget(packet.psn);
            case ACK -> (answersResync ? "has " + flow + " of " : "of ") + packet.verbsPsn;
            case WRITE_DATA, WRITE_DATA_LAST, READ_RESP -> "";
        };
        return new Summary(
                refuses ? "TID_NAK" : "TID_" + packet.opcode,
                packet.verbsQueuePair,
                hasIbPsn ? Integer.toString(packet.psn) : FlowPsn.toString(packet.psn),
                detail,
                packet.payloadLength);
    }
}

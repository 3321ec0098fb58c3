package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Gid;
import io.hotverbs.wire.opa.Frame;
import io.hotverbs.wire.opa.TidOpcode;
import io.hotverbs.wire.opa.TidPacket;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Optional;

/** A line of the packet trace. It leaves out the addresses in a packet, which differ between processes. */
record Sighting(
        long timeNs, Gid source, int opcode, int queuePair, int psn, int syndrome, int length, Optional<Harm> harm) {

    private static final int LOW_24 = 0xff_ffff;
    private static final int ACKNOWLEDGE = 0x11;

    static Sighting of(long timeNs, Gid source, byte[] packet, boolean omniPath, Optional<Harm> harm) {
        var bytes = MemorySegment.ofArray(packet);
        var frame = new Frame();
        int start = omniPath && frame.decode(bytes, 0, packet.length) ? frame.headerBytes() : 0;
        ByteBuffer header = ByteBuffer.wrap(packet).slice(start, packet.length - start);
        int opcode = Byte.toUnsignedInt(header.get(0));
        int queuePair = header.getInt(4) & LOW_24;
        int syndrome = opcode == ACKNOWLEDGE ? Byte.toUnsignedInt(header.get(12)) : 0;
        var tid = new TidPacket();
        if (omniPath && tid.decode(bytes, start, frame.contentBytes)) {
            queuePair = tid.verbsQueuePair;
            syndrome = tid.opcode == TidOpcode.ACK ? tid.syndrome : 0;
        }
        return new Sighting(
                timeNs, source, opcode, queuePair, header.getInt(8) & Integer.MAX_VALUE, syndrome, packet.length, harm);
    }

    boolean isAcknowledge() {
        return opcode == ACKNOWLEDGE;
    }

    @Override
    public String toString() {
        return "%,d ns: from %d to pair %d, opcode %02x, PSN %06x, syndrome %02x, %d bytes %s"
                .formatted(
                        timeNs,
                        source.low(),
                        queuePair,
                        opcode,
                        psn,
                        syndrome,
                        length,
                        harm.map(Harm::name).orElse(""));
    }
}

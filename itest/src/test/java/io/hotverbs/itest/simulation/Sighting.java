package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Gid;
import java.nio.ByteBuffer;
import java.util.Optional;

/** A line of the packet trace. It leaves out what follows the base header, where addresses differ between processes. */
record Sighting(long timeNs, Gid source, int opcode, int queuePair, int psn, int length, Optional<Harm> harm) {
    private static final int LOW_24 = 0xff_ffff;
    private static final int ACKNOWLEDGE = 0x11;

    static Sighting of(long timeNs, Gid source, byte[] packet, Optional<Harm> harm) {
        ByteBuffer header = ByteBuffer.wrap(packet);
        return new Sighting(
                timeNs,
                source,
                Byte.toUnsignedInt(header.get(0)),
                header.getInt(4) & LOW_24,
                header.getInt(8) & Integer.MAX_VALUE,
                packet.length,
                harm);
    }

    boolean isAcknowledge() {
        return opcode == ACKNOWLEDGE;
    }

    @Override
    public String toString() {
        return "%,d ns: from %d to pair %d, opcode %02x, PSN %06x, %d bytes %s"
                .formatted(
                        timeNs,
                        source.low(),
                        queuePair,
                        opcode,
                        psn,
                        length,
                        harm.map(Harm::name).orElse(""));
    }
}

package io.hotverbs.itest;

import io.hotverbs.testkit.Model;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.Service;
import io.hotverbs.wire.opa.Frame;
import io.hotverbs.wire.pcap.Summary;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** Whatever arrives, the device stays, and nothing outside its region changes. */
public final class PacketFuzzer {

    private static final int MOST_PACKETS = 24;

    private PacketFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        play(bytes);
    }

    /** Returns the device's counters. */
    static Map<Counter, Long> play(byte[] bytes) {
        var input = new Input(bytes);
        Model model = input.oneOf(Model.SIM, Model.SIM, Model.HIP08, Model.HFI1);
        try (var victim = new Victim(model, model.provider())) {
            for (int sent = 0; sent < MOST_PACKETS && input.hasMore(); sent++) {
                MemorySegment packet = encode(plausible(input, victim), model == Model.HFI1);
                input.damage(packet, 64);
                packet = input.below(16) == 1 ? packet.asSlice(0, input.below((int) packet.byteSize())) : packet;
                var _ = model == Model.HFI1
                        ? Summary.ofOmniPath(packet, 0, (int) packet.byteSize())
                        : Summary.of(packet, 0, (int) packet.byteSize());
                victim.deliver(packet);
                victim.run(input.oneOf(0L, 0L, 1_000_000L, 100_000_000L));
                victim.assertAlive();
            }
            return victim.handle.counters();
        }
    }

    private static Packet plausible(Input input, Victim victim) {
        var packet = new Packet();
        QueuePair pair = victim.pairs.get(input.below(victim.pairs.size()));
        packet.service = Service.valueOf(pair.type().name());
        packet.destination = pair.number();
        packet.type = input.oneOf(PacketType.values());
        packet.psn = Victim.PSN + input.oneOf(0, 0, 1, 2, 3, 4, 5, 6, 7, -1, 1 << 23);
        packet.ackRequested = input.oneOf(true, false);
        packet.remoteKey = packet.immediate = victim.remote.key();
        packet.address = victim.remote.address()
                + input.oneOf(
                        0L,
                        8L,
                        -1L,
                        -8L,
                        Victim.BYTES - 256L,
                        Victim.BYTES - 8L,
                        Victim.BYTES - 7L,
                        (long) Victim.BYTES,
                        Long.MAX_VALUE);
        packet.messageLength = input.oneOf(0L, 8L, 256L, 257L, 600L, 4096L, 4097L, 1L << 31, 0xffff_ffffL);
        packet.syndrome = input.oneOf(0x1f, 0, 0x21, 0x60, 0x61, 0x62, 0x63, 0x7f);
        packet.swapOrAdd = 1;
        packet.payloadLength = input.oneOf(0, 0, 256, 256, 1, 8, 88, 257, 4096);
        return packet;
    }

    private static MemorySegment encode(Packet packet, boolean omniPath) {
        var frame = new Frame();
        frame.sourceLid = 2;
        frame.destinationLid = 1;
        frame.contentBytes = packet.headerBytes() + packet.payloadLength;
        MemorySegment bytes = MemorySegment.ofArray(new byte[omniPath ? frame.length() : packet.length()]);
        packet.encode(bytes, omniPath ? frame.headerBytes() : 0);
        if (omniPath) {
            frame.encode(bytes, 0);
        }
        return bytes;
    }
}

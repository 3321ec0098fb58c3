package io.hotverbs.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.internal.PacketSource;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Headers;
import io.hotverbs.wire.Packet;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** The way to one card, on a virtual clock: a queue in front of a slow link, and then a delay. */
final class Bottleneck implements PacketSource, PacketHandler {
    private record Arrival(long timeNs, long serial, Gid source, MemorySegment packet) {}

    long delayNs;
    long jitterNs;
    long packetNs;
    int queuePackets = Integer.MAX_VALUE;

    /** A packet that finds more than this many in the queue gets a congestion mark. */
    int markAbove = Integer.MAX_VALUE;

    Predicate<Packet> loses = _ -> false;
    int overflows;

    private final Link cable;
    private final LongSupplier clockNs;
    private final SplittableRandom random = new SplittableRandom(1);
    private final Queue<Arrival> arrivals =
            new PriorityQueue<>(Comparator.comparingLong(Arrival::timeNs).thenComparingLong(Arrival::serial));
    private long freeNs;
    private long serials;

    Bottleneck(Link cable, LongSupplier clockNs) {
        this.cable = cable;
        this.clockNs = clockNs;
    }

    @Override
    public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
        var packet = new Packet();
        long nowNs = clockNs.getAsLong();
        long queued = packetNs == 0 ? 0 : (freeNs - nowNs) / packetNs;
        if (queued >= queuePackets) {
            overflows++;
        } else if (!(packet.decode(buffer, offset, length) && loses.test(packet))) {
            MemorySegment copy =
                    MemorySegment.ofArray(buffer.asSlice(offset, length).toArray(JAVA_BYTE));
            Headers.writeHead(copy, 0, Headers.readHead(copy, 0) | (queued > markAbove ? Headers.FECN : 0));
            freeNs = Math.max(freeNs, nowNs) + packetNs;
            arrivals.add(new Arrival(freeNs + delayNs + random.nextLong(jitterNs + 1), serials++, source, copy));
        }
    }

    @Override
    public void onRouteLost(Route route) {}

    @Override
    public long arm() {
        return cable.arm();
    }

    @Override
    public int receive(PacketHandler handler, int limit) {
        cable.receive(this, Integer.MAX_VALUE);
        int received = 0;
        for (; !arrivals.isEmpty() && arrivals.element().timeNs <= clockNs.getAsLong(); received++) {
            Arrival next = arrivals.remove();
            handler.onPacket(next.source, next.packet, 0, (int) next.packet.byteSize());
        }
        return received;
    }
}

package io.hotverbs.fabric.link;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.internal.PacketSource;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Loses, duplicates, reorders and delays the packets of another source. */
final class FaultInjector implements PacketSource {
    /** While this many packets are held, the rest wait upstream. */
    private static final int MAX_HELD = 2048;

    /** The longest that an overtaken packet is late by. */
    private static final long MAX_LATENESS_NS = 200_000;

    private final PacketSource upstream;
    private final Faults faults;
    private final LongSupplier clockNs;
    private final SplittableRandom random;
    private final PriorityQueue<Held> held = new PriorityQueue<>();
    private final ArrayDeque<Held> spares = new ArrayDeque<>();
    private final Spoiler spoiler = new Spoiler();
    private long arrivals;
    private long nowNs;

    FaultInjector(PacketSource upstream, Faults faults, LongSupplier clockNs) {
        this.upstream = upstream;
        this.faults = faults;
        this.clockNs = clockNs;
        this.random = new SplittableRandom(faults.seed());
    }

    @Override
    public int receive(PacketHandler handler, int limit) {
        nowNs = clockNs.getAsLong();
        spoiler.direct = faults.delayNs() == 0 && faults.reordering() == 0 && held.isEmpty() ? handler : null;
        int work;
        try {
            work = held.size() < MAX_HELD ? upstream.receive(spoiler, limit) : 0;
        } finally {
            spoiler.direct = null;
        }
        for (int left = Math.max(work, limit);
                left > 0 && !held.isEmpty() && held.element().dueNs - nowNs <= 0;
                left--) {
            Held due = held.remove();
            due.deliver(handler);
            spares.add(due);
            work++;
        }
        return work;
    }

    @Override
    public long arm() {
        long sleepNs = held.size() < MAX_HELD ? upstream.arm() : Long.MAX_VALUE;
        return held.isEmpty() ? sleepNs : Math.clamp(held.element().dueNs - clockNs.getAsLong(), 0, sleepNs);
    }

    private final class Spoiler implements PacketHandler {
        /** The handler, during a call in which no packet is delayed and so none has to be copied. Otherwise null. */
        @Nullable
        PacketHandler direct;

        @Override
        public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
            spoil(source, null, buffer, offset, length);
        }

        @Override
        public void onMulticast(Gid source, Gid group, MemorySegment buffer, long offset, int length) {
            spoil(source, group, buffer, offset, length);
        }

        private void spoil(Gid source, @Nullable Gid group, MemorySegment buffer, long offset, int length) {
            if (happens(faults.loss())) {
                return;
            }
            for (int copies = happens(faults.duplication()) ? 2 : 1; copies > 0; copies--) {
                long latenessNs = happens(faults.reordering()) ? 1 + random.nextLong(MAX_LATENESS_NS) : 0;
                if (direct != null && group == null) {
                    direct.onPacket(source, buffer, offset, length);
                } else {
                    hold(latenessNs).keep(source, group, buffer, offset, length);
                }
            }
        }

        @Override
        public void onRouteLost(Route route) {
            hold(MAX_LATENESS_NS).lostRoute = route;
        }

        private boolean happens(double probability) {
            return probability > 0 && random.nextDouble() < probability;
        }

        private Held hold(long latenessNs) {
            Held entry = spares.isEmpty() ? new Held() : spares.removeLast();
            entry.dueNs = nowNs + faults.delayNs() + latenessNs;
            entry.arrival = arrivals++;
            held.add(entry);
            return entry;
        }
    }

    /** A copy of a packet, or the news of a lost route, waiting for its time. */
    private static final class Held implements Comparable<Held> {
        private static final int SIZE_STEP = 4352;

        long dueNs;
        long arrival;

        @Nullable
        Route lostRoute;

        private @Nullable Gid source;
        private @Nullable Gid group;
        private MemorySegment bytes = MemorySegment.NULL;
        private int length;

        void keep(Gid from, @Nullable Gid toGroup, MemorySegment buffer, long offset, int packetLength) {
            if (bytes.byteSize() < packetLength) {
                bytes = Arena.ofAuto().allocate(Math.ceilDiv(packetLength, SIZE_STEP) * (long) SIZE_STEP);
            }
            MemorySegment.copy(buffer, offset, bytes, 0, packetLength);
            source = from;
            group = toGroup;
            length = packetLength;
        }

        void deliver(PacketHandler handler) {
            if (lostRoute != null) {
                handler.onRouteLost(lostRoute);
                lostRoute = null;
            } else if (group != null) {
                handler.onMulticast(requireNonNull(source), group, bytes, 0, length);
            } else {
                handler.onPacket(requireNonNull(source), bytes, 0, length);
            }
        }

        @Override
        public int compareTo(Held other) {
            return dueNs == other.dueNs ? Long.compare(arrival, other.arrival) : Long.signum(dueNs - other.dueNs);
        }
    }
}

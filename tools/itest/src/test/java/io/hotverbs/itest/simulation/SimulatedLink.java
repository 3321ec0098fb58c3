package io.hotverbs.itest.simulation;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;

/** A port on the {@link Network}. It can stall after any packet, so that a swap falls in the middle of a round. */
final class SimulatedLink implements Link {
    private static final int LARGEST_PACKET_BYTES = Weather.LARGEST_BURST_BYTES + 128;
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private record Arrival(long timeNs, long serial, Gid source, MemorySegment packet) {}

    final Network network;
    boolean acceptsBursts;

    private final Gid address;
    private final int window;
    private final MemorySegment outgoing = MemorySegment.ofArray(new long[LARGEST_PACKET_BYTES / Long.BYTES]);
    private final Map<Gid, Route> routes = new HashMap<>();
    private final Map<Integer, Set<Harm>> harms = new HashMap<>();
    private final Queue<Arrival> arrivals =
            new PriorityQueue<>(Comparator.comparingLong(Arrival::timeNs).thenComparingLong(Arrival::serial));
    private long serials;
    private int packetsUntilStall;

    SimulatedLink(Network network, Gid address, int window) {
        this.window = window;
        this.network = network;
        this.address = address;
    }

    /** Lets this many more packets in or out, and then none. */
    void stallAfter(int packets) {
        packetsUntilStall = packets;
    }

    boolean isStalled() {
        return packetsUntilStall <= 0;
    }

    /** Returns what has been done so far to packets for one of this card's queue pairs. */
    Set<Harm> harmsTo(int queuePair) {
        return harms.computeIfAbsent(queuePair, _ -> EnumSet.noneOf(Harm.class));
    }

    void expect(Gid source, byte[] packet, long timeNs) {
        arrivals.add(new Arrival(timeNs, serials++, source, MemorySegment.ofArray(packet)));
    }

    @Override
    public int receive(PacketHandler handler, int limit) {
        int received = 0;
        while (received < limit && !isStalled() && arm() == 0) {
            Arrival arrival = arrivals.remove();
            packetsUntilStall--;
            received++;
            network.fastPaths.deliver(handler, arrival.source, arrival.packet);
        }
        return received;
    }

    @Override
    public long arm() {
        return arrivals.isEmpty() ? Long.MAX_VALUE : Math.max(0, arrivals.element().timeNs - network.nowNs());
    }

    @Override
    public String kind() {
        return "simulated";
    }

    @Override
    public Gid address() {
        return address;
    }

    @Override
    public Route resolve(Gid destination) {
        return routes.computeIfAbsent(destination, SimulatedRoute::new);
    }

    @Override
    public int window() {
        return window;
    }

    @Override
    public boolean acceptBursts() {
        acceptsBursts = network.carriesBursts();
        return acceptsBursts;
    }

    @Override
    public void flush() {}

    @Override
    public void onInterrupt(Runnable interrupt) {}

    /** A swap takes no virtual time, so no peer could see the pause. */
    @Override
    public void setPaused(boolean paused) {}

    private final class SimulatedRoute implements Route {
        private final Gid destination;
        private int claimed;
        private Class<?> builder = Route.class;

        SimulatedRoute(Gid destination) {
            this.destination = destination;
        }

        @Override
        public Gid destination() {
            return destination;
        }

        @Override
        public MemorySegment buffer() {
            return outgoing;
        }

        @Override
        public long claim(int length) {
            claimed = length;
            return isStalled() || network.isFull() ? FULL : 0;
        }

        @Override
        public long claim(int length, int headerBytes) {
            // A look at the stack is slow, so only the runs with bursts pay for it.
            builder = acceptsBursts ? STACK.getCallerClass() : builder;
            return claim(length);
        }

        @Override
        public int burstBytes() {
            return network.burstBytesTo(destination);
        }

        @Override
        public void commit() {
            packetsUntilStall--;
            network.carry(address, destination, outgoing.asSlice(0, claimed).toArray(JAVA_BYTE), builder);
        }

        @Override
        public boolean isPaused() {
            return false;
        }
    }
}

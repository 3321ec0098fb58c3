package io.hotverbs.itest.simulation;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.internal.AbstractPort;
import io.hotverbs.verbs.internal.MultiQueueLink;
import io.hotverbs.verbs.internal.PacketSource;
import io.hotverbs.verbs.internal.PortView;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/** A port on the {@link Network}. It can stall after any packet, so that a swap falls in the middle of a round. */
final class SimulatedLink extends AbstractPort implements MultiQueueLink {
    private static final int LARGEST_PACKET_BYTES = Weather.LARGEST_BURST_BYTES + 128;
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private record Arrival(long timeNs, long serial, Gid source, MemorySegment packet) {}

    final Network network;
    boolean acceptsBursts;

    private final Gid address;
    private final int window;
    private final MemorySegment outgoing = MemorySegment.ofArray(new long[LARGEST_PACKET_BYTES / Long.BYTES]);
    private final List<SimulatedQueue> queues;
    private final Map<Integer, Set<Harm>> harms = new HashMap<>();

    private long serials;
    private int packetsUntilStall;

    SimulatedLink(Network network, Gid address, int window, int queueCount) {
        this.window = window;
        this.network = network;
        this.address = address;
        queues = Stream.generate(SimulatedQueue::new).limit(queueCount).toList();
        receiveThrough(_ -> queues.getFirst().arrivals);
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

    void expect(Gid source, int queuePair, byte[] packet, long timeNs) {
        queues.get(queueOf(queuePair))
                .arrivals
                .waiting
                .add(new Arrival(timeNs, serials++, source, MemorySegment.ofArray(packet)));
    }

    int queueOf(int queuePair) {
        return queues.size() == 1 ? 0 : MultiQueueLink.queueOf(queuePair);
    }

    @Override
    public int queueCount() {
        return queues.size();
    }

    @Override
    public Link queue(int index) {
        return index == 0 ? this : queues.get(index);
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
        return queues.getFirst().resolve(destination);
    }

    @Override
    public int window() {
        return window;
    }

    @Override
    public boolean acceptBursts() {
        acceptsBursts = carriesBursts();
        return acceptsBursts;
    }

    @Override
    public boolean carriesBursts() {
        return network.carriesBursts();
    }

    private final class SimulatedQueue extends PortView {
        final Arrivals arrivals = receiveThrough(_ -> new Arrivals());
        private final Map<Gid, SimulatedRoute> routes = new LinkedHashMap<>();

        SimulatedQueue() {
            super(SimulatedLink.this);
        }

        @Override
        public Route resolve(Gid destination, QueuePairAttributes path) {
            return routes.computeIfAbsent(destination, SimulatedRoute::new);
        }
    }

    private final class Arrivals implements PacketSource {
        final Queue<Arrival> waiting =
                new PriorityQueue<>(Comparator.comparingLong(Arrival::timeNs).thenComparingLong(Arrival::serial));

        @Override
        public int receive(PacketHandler handler, int limit) {
            int received = 0;
            while (received < limit && !isStalled() && arm() == 0) {
                Arrival arrival = waiting.remove();
                packetsUntilStall--;
                received++;
                network.fastPaths.deliver(handler, arrival.source, arrival.packet);
            }
            return received;
        }

        @Override
        public long arm() {
            return waiting.isEmpty() ? Long.MAX_VALUE : Math.max(0, waiting.element().timeNs - network.nowNs());
        }
    }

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
            // A look at the stack is slow, so only the runs with bursts pay for it. The caller is the core's fence.
            builder = acceptsBursts
                    ? STACK.walk(
                            frames -> frames.skip(2).findFirst().orElseThrow().getDeclaringClass())
                    : builder;
            return claim(length);
        }

        @Override
        public int burstBytes() {
            return network.burstBytesTo(destination);
        }

        @Override
        public void commit() {
            packetsUntilStall--;
            MemorySegment packet = outgoing.asSlice(0, claimed);
            if (acceptsBursts) {
                network.fastPaths.onBuilt(packet, builder);
            }
            network.carry(address, destination, packet.toArray(JAVA_BYTE));
        }

        @Override
        public boolean isPaused() {
            return false;
        }
    }
}

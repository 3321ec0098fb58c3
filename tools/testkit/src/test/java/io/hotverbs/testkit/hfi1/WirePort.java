package io.hotverbs.testkit.hfi1;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/** A card's end of the {@link Wire}. It can stall after any packet, so that something else can happen just there. */
public final class WirePort implements Link {
    public final Queue<Sent> arrivals = new ArrayDeque<>();

    /** How many more packets may go in or out. */
    public int allowance = Integer.MAX_VALUE;

    public boolean refusesToSend;

    private final Wire wire;
    private final Gid address;
    private final MemorySegment outgoing = MemorySegment.ofArray(new long[1100]);
    private final Map<Gid, Route> routes = new HashMap<>();

    public WirePort(Wire wire, Gid address) {
        this.wire = wire;
        this.address = address;
    }

    @Override
    public int receive(PacketHandler handler, int limit) {
        int received = 0;
        for (; received < limit && allowance > 0 && !arrivals.isEmpty(); received++) {
            Sent packet = arrivals.remove();
            allowance--;
            handler.onPacket(
                    packet.source(), packet.bytes(), 0, (int) packet.bytes().byteSize());
        }
        return received;
    }

    @Override
    public long arm() {
        return arrivals.isEmpty() || allowance == 0 ? Long.MAX_VALUE : 0;
    }

    @Override
    public String kind() {
        return "wire";
    }

    @Override
    public Gid address() {
        return address;
    }

    @Override
    public Route resolve(Gid destination) {
        return routes.computeIfAbsent(destination, Way::new);
    }

    @Override
    public void flush() {}

    @Override
    public void onInterrupt(Runnable interrupt) {}

    @Override
    public void setPaused(boolean paused) {}

    private final class Way implements Route {
        private final Gid destination;
        private int claimed;

        Way(Gid destination) {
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
            return allowance > 0 && !refusesToSend && wire.hasRoomAt(destination) ? 0 : FULL;
        }

        @Override
        public void commit() {
            allowance--;
            wire.carry(new Sent(wire.nowNs, address, destination, outgoing.asSlice(0, claimed)).copy());
        }

        @Override
        public boolean isPaused() {
            return false;
        }
    }
}

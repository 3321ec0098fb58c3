package io.hotverbs.fabric.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Sends numbered packets, and notes what arrives. */
final class Recorder implements PacketHandler {
    static final Gid A = new Gid(0, 1);
    static final Gid B = new Gid(0, 2);
    static final int LOST = -1;
    static final int TO_GROUP = -2;

    final List<Integer> events = new ArrayList<>();

    static boolean send(Route route, int number, int length) {
        long at = route.claim(length);
        if (at == Route.FULL) {
            return false;
        }
        route.buffer().asSlice(at, length).fill((byte) number).set(JAVA_INT_UNALIGNED, 0, number);
        route.commit();
        return true;
    }

    List<Integer> drain(Link link) {
        while (link.receive(this, 7) > 0) {
            // Until nothing is waiting.
        }
        return events;
    }

    @Override
    public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
        int number = buffer.get(JAVA_INT_UNALIGNED, offset);
        assertThat(buffer.get(JAVA_BYTE, offset + length - 1)).isEqualTo((byte) number);
        events.add(number);
    }

    @Override
    public void onMulticast(Gid source, Gid group, MemorySegment buffer, long offset, int length) {
        events.add(TO_GROUP);
    }

    @Override
    public void onRouteLost(Route route) {
        events.add(LOST);
    }
}

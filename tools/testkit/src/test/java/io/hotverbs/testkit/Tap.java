package io.hotverbs.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.internal.PacketSource;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Headers;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.SendRow;
import io.hotverbs.wire.Syndrome;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Shows a test the packets that a link receives, and drops those that the test picks. */
public final class Tap implements PacketSource {
    public final List<Packet> seen = new ArrayList<>();
    public Predicate<Packet> dropping = _ -> false;

    private final PacketSource upstream;

    public Tap(PacketSource upstream) {
        this.upstream = upstream;
    }

    public static boolean isRow(MemorySegment buffer, long offset) {
        return Headers.opcode(Headers.readHead(buffer, offset)) == SendRow.OPCODE;
    }

    public static boolean isReadBurst(MemorySegment buffer, long offset) {
        return Headers.opcode(Headers.readHead(buffer, offset)) == 0xc1;
    }

    public void dropOnce(Predicate<Packet> wanted) {
        var armed = new AtomicBoolean(true);
        dropping = packet -> wanted.test(packet) && armed.getAndSet(false);
    }

    /** Returns lines such as {@code SEND_FIRST 100}, with the syndrome of a NAK after them. */
    public List<String> trace() {
        return seen.stream()
                .map(packet -> packet.type + " " + packet.psn
                        + (Syndrome.isAck(packet.syndrome) ? "" : " %02x".formatted(packet.syndrome)))
                .toList();
    }

    @Override
    public long arm() {
        return upstream.arm();
    }

    @Override
    public int receive(PacketHandler handler, int limit) {
        return upstream.receive(
                new PacketHandler() {
                    @Override
                    public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
                        var packet = new Packet();
                        if (!packet.decode(buffer, offset, length)) {
                            // A row or a burst of READ responses shows as the first packet that it stands for.
                            assertThat(isRow(buffer, offset) || isReadBurst(buffer, offset))
                                    .isTrue();
                            packet.type =
                                    isRow(buffer, offset) ? PacketType.SEND_ONLY : PacketType.READ_RESPONSE_MIDDLE;
                            packet.psn = Headers.psn(Headers.readSequence(buffer, offset));
                        }
                        if (!dropping.test(packet)) {
                            seen.add(packet);
                            handler.onPacket(source, buffer, offset, length);
                        }
                    }

                    @Override
                    public void onMulticast(Gid source, Gid group, MemorySegment buffer, long offset, int length) {
                        handler.onMulticast(source, group, buffer, offset, length);
                    }

                    @Override
                    public void onRouteLost(Route route) {
                        handler.onRouteLost(route);
                    }
                },
                limit);
    }
}

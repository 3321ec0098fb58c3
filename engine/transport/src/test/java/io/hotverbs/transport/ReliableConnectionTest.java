package io.hotverbs.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.verbs.Gid;
import io.hotverbs.wire.PacketType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The seams that other cards need. What every card needs is tested through the public API, in {@code with-testkit}. */
class ReliableConnectionTest {
    @ParameterizedTest
    @CsvSource({"ROCE, 0xffffff, 0", "OMNI_PATH, 0xffffff, 0x1000000"})
    void psnsWrapAtTheEndOfTheirSpace(Dialect dialect, int first, int second) {
        var bench = new Bench(dialect, first, Extension.NONE);

        bench.post(2);
        bench.deliver(Bench.PEER, PacketType.ACKNOWLEDGE, first);
        bench.transport.progress();
        bench.deliver(Bench.PEER, PacketType.ACKNOWLEDGE, second);
        bench.deliver(Bench.PEER, PacketType.SEND_ONLY, first);
        bench.deliver(Bench.PEER, PacketType.SEND_ONLY, second);
        bench.transport.progress();

        assertThat(bench.completed).containsExactly(0, 1);
        assertThat(bench.sent).extracting(packet -> packet.psn).containsExactly(first, second, second);
        assertThat(bench.sent.getLast().msn).isEqualTo(2);
    }

    @Test
    void omniPathPsnsWrapAfterThirtyOneBits() {
        assertThat(PsnSpace.BITS_31.toWire(1L << 31)).isZero();
        assertThat(PsnSpace.BITS_31.fromWire(1, Integer.MAX_VALUE)).isEqualTo((1L << 31) + 1);
    }

    @Test
    void aPacketFromAnotherAddressIsIgnored() {
        var bench = new Bench(Dialect.ROCE, 0, Extension.NONE);
        bench.post(1);

        bench.deliver(new Gid(0, 3), PacketType.ACKNOWLEDGE, 0);

        assertThat(bench.completed).isEmpty();
    }

    @Test
    void anExtensionCanHoldAnAcknowledgedRequestAndThoseBehindIt() {
        var held = new HashSet<>(Set.of(1));
        var bench = new Bench(Dialect.ROCE, 100, new Extension() {
            @Override
            public boolean holdsCompletion(int index) {
                return held.contains(index);
            }
        });
        bench.post(3);

        bench.deliver(Bench.PEER, PacketType.ACKNOWLEDGE, 102);
        bench.swap();
        assertThat(bench.completed).containsExactly(0);

        held.clear();
        bench.connection.sendControl().resume();
        assertThat(bench.completed).containsExactly(0, 1, 2);
        assertThat(bench.sent).hasSize(3);
    }

    @Test
    void anExtensionsResponseKeepsItsPlaceThroughASwap() {
        List<Long> answered = new ArrayList<>();
        var bench = new Bench(Dialect.ROCE, 100, new Extension() {
            @Override
            public Response newResponse(int kind) {
                return new Offer(0, answered);
            }
        });

        ReceiveControl control = bench.connection.receiveControl();
        control.respond(new Offer(1000, answered), 2);
        control.respond(new Offer(2000, answered), 1);
        assertThat(control.hasRoomFor(true)).as("past the peer's limit").isFalse();
        bench.deliver(Bench.PEER, PacketType.SEND_ONLY, 103);
        bench.swap();
        bench.transport.progress();

        assertThat(answered).containsExactly(1100L, 1101L, 2102L);
        assertThat(bench.sent).singleElement().extracting(packet -> packet.psn).isEqualTo(103);
    }

    private static final class Offer extends Response {
        private final List<Long> answered;
        private long tag;

        Offer(long tag, List<Long> answered) {
            this.tag = tag;
            this.answered = answered;
        }

        @Override
        protected int kind() {
            return 9;
        }

        @Override
        protected Step send(ReliableConnection connection, long psn, long index) {
            answered.add(tag + psn);
            return Step.SENT;
        }

        @Override
        protected void checkpointBody(ByteBuffer out) {
            out.putLong(tag);
        }

        @Override
        protected void restoreBody(ByteBuffer in) {
            tag = in.getLong();
        }
    }
}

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
    @CsvSource({"24, 0xffffff, 0", "31, 0xffffff, 0x1000000"})
    void psnsWrapAtTheEndOfTheirSpace(int bits, int first, int second) {
        Dialect dialect = bits == Dialect.ROCE.psnBits()
                ? Dialect.ROCE
                : new Dialect() {
                    @Override
                    public int psnBits() {
                        return bits;
                    }
                };
        var qp = new LoneQp(dialect, first, Extension.NONE);

        qp.post(2);
        qp.deliver(LoneQp.PEER, PacketType.ACKNOWLEDGE, first);
        qp.transport.progress();
        qp.deliver(LoneQp.PEER, PacketType.ACKNOWLEDGE, second);
        qp.deliver(LoneQp.PEER, PacketType.SEND_ONLY, first);
        qp.deliver(LoneQp.PEER, PacketType.SEND_ONLY, second);
        qp.transport.progress();

        assertThat(qp.completed).containsExactly(0, 1);
        assertThat(qp.sent).extracting(packet -> packet.psn).containsExactly(first, second, second);
        assertThat(qp.sent.getLast().msn).isEqualTo(2);
    }

    @Test
    void longPsnsWrapAfterThirtyOneBits() {
        assertThat(new PsnSpace(31).toWire(1L << 31)).isZero();
        assertThat(new PsnSpace(31).fromWire(1, Integer.MAX_VALUE)).isEqualTo((1L << 31) + 1);
    }

    @Test
    void aPacketFromAnotherAddressIsIgnored() {
        var qp = new LoneQp(Dialect.ROCE, 0, Extension.NONE);
        qp.post(1);

        qp.deliver(new Gid(0, 3), PacketType.ACKNOWLEDGE, 0);

        assertThat(qp.completed).isEmpty();
    }

    @Test
    void anExtensionCanHoldAnAcknowledgedRequestAndThoseBehindIt() {
        var held = new HashSet<>(Set.of(1));
        var qp = new LoneQp(Dialect.ROCE, 100, new Extension() {
            @Override
            public boolean holdsCompletion(int index) {
                return held.contains(index);
            }
        });
        qp.post(3);

        qp.deliver(LoneQp.PEER, PacketType.ACKNOWLEDGE, 102);
        qp.swap();
        assertThat(qp.completed).containsExactly(0);

        held.clear();
        qp.connection.sendControl().resume();
        assertThat(qp.completed).containsExactly(0, 1, 2);
        assertThat(qp.sent).hasSize(3);
    }

    @Test
    void anExtensionsResponseKeepsItsPlaceThroughASwap() {
        List<Long> answered = new ArrayList<>();
        var qp = new LoneQp(Dialect.ROCE, 100, new Extension() {
            @Override
            public Response newResponse(int kind) {
                return new Offer(0, answered);
            }
        });

        Responder control = qp.connection.responder();
        control.queue.add(new Offer(1000, answered), 2);
        control.queue.add(new Offer(2000, answered), 1);
        assertThat(control.hasRoomFor(true)).as("past the peer's limit").isFalse();
        qp.deliver(LoneQp.PEER, PacketType.SEND_ONLY, 103);
        qp.swap();
        qp.transport.progress();

        assertThat(answered).containsExactly(1100L, 1101L, 2102L);
        assertThat(qp.sent).singleElement().extracting(packet -> packet.psn).isEqualTo(103);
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

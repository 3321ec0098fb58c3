package io.hotverbs.transport;

import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static io.hotverbs.verbs.SendFlags.SOLICITED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.fabric.link.Probe;
import io.hotverbs.testkit.TwoNodes;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.SendFlags;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What goes over the wire, and what happens when some of it does not. */
class ReliabilityTest extends TwoNodes {
    /** While a probe is on one end, no bursts go either way. */
    @BeforeEach
    void sendEveryPacketByItself() {
        var _ = new Probe(b.port, false).record();
    }

    @Test
    void aMessageIsCutAtTheMtu() {
        connect();
        b.pair.receive(1, b.region, 0, 4000);
        a.pair.sendWithImmediate(2, a.region, 7, 2049, 5, SIGNALED.and(SOLICITED));
        run(0);

        assertThat(b.tap.trace()).containsExactly("SEND_FIRST 100", "SEND_MIDDLE 101", "SEND_LAST_IMMEDIATE 102");
        assertThat(b.tap.seen)
                .extracting(packet -> packet.solicited && packet.ackRequested)
                .containsExactly(false, false, true);
        assertThat(a.tap.trace()).containsExactly("ACKNOWLEDGE 102");
        assertThat(b.polled()).containsExactly("1 RECEIVE 2049");
        assertThat(b.bytes(0, 2049)).isEqualTo(a.bytes(7, 2049));
    }

    @Test
    void aGapGetsOneNakAndIsResentFromThereWithoutATimeout() {
        connect();
        b.tap.dropOnce(packet -> packet.psn == 101);
        a.pair.write(1, a.region, 0, 4000, b.region.remote(), 0, SIGNALED);
        run(0);

        assertThat(b.tap.seen).extracting(packet -> packet.psn).containsExactly(100, 102, 103, 101, 102, 103);
        assertThat(a.tap.trace()).containsExactly("ACKNOWLEDGE 101 60", "ACKNOWLEDGE 103");
        assertThat(a.polled()).containsExactly("1 WRITE 4000");
        assertThat(b.bytes(0, 4000)).isEqualTo(a.bytes(0, 4000));
    }

    @Test
    void aLostAckBringsADuplicateThatIsNotDelivered() {
        connect();
        a.tap.dropOnce(_ -> true);
        b.pair.receive(1, b.region, 0, 8);
        b.pair.receive(2, b.region, 8, 8);
        a.pair.send(3, a.region, 0, 8, SIGNALED);
        run(TIMEOUT_NS - 1);
        assertThat(a.polled()).isEmpty();

        settle();

        assertThat(b.tap.trace()).containsExactly("SEND_ONLY 100", "SEND_ONLY 100");
        assertThat(a.polled()).containsExactly("3 SEND 8");
        assertThat(b.polled()).containsExactly("1 RECEIVE 8");
    }

    @Test
    void aLostReadResponseIsAskedForFromThere() {
        connect();
        a.tap.dropOnce(packet -> packet.psn == 102);
        a.pair.read(1, a.region, 0, 5000, b.region.remote(), 16, SIGNALED);
        run(0);

        assertThat(b.tap.trace()).containsExactly("READ_REQUEST 100", "READ_REQUEST 102");
        assertThat(b.tap.seen.getLast().messageLength).isEqualTo(5000 - 2048);
        assertThat(a.polled()).containsExactly("1 READ 5000");
        assertThat(a.bytes(0, 5000)).isEqualTo(b.bytes(16, 5000));
    }

    @Test
    void aDuplicateAtomicGetsItsSavedResult() {
        connect();
        long before = b.word(0);
        a.tap.dropOnce(_ -> true);
        a.pair.fetchAndAdd(1, a.region, 0, b.region.remote(), 0, 5, SIGNALED);
        a.pair.compareAndSwap(2, a.region, 8, b.region.remote(), 0, before + 5, 42, SIGNALED);
        settle();

        assertThat(b.tap.trace())
                .containsExactly("FETCH_ADD 100", "COMPARE_SWAP 101", "FETCH_ADD 100", "COMPARE_SWAP 101");
        assertThat(List.of(a.word(0), a.word(8), b.word(0))).containsExactly(before, before + 5, 42L);
        assertThat(a.polled()).containsExactly("1 FETCH_AND_ADD 8", "2 COMPARE_AND_SWAP 8");
    }

    @Test
    void silenceEndsInRetryExceededAndAFlush() {
        connect(QueuePairAttribute.RETRY_CNT, 2);
        a.tap.dropping = _ -> true;
        a.pair.receive(1, a.region, 0, 8);
        a.pair.write(2, a.region, 0, 8, b.region.remote(), 0, SendFlags.NONE);
        a.pair.write(3, a.region, 0, 8, b.region.remote(), 0, SendFlags.NONE);
        settle();

        assertThat(b.tap.seen).hasSize(6);
        assertThat(nowNs).isEqualTo(3 * TIMEOUT_NS);
        assertThat(a.polled()).containsExactly("2 RETRY_EXC_ERR", "3 WR_FLUSH_ERR", "1 WR_FLUSH_ERR");
        assertThat(a.pair.state()).isEqualTo(QueuePairState.ERROR);
    }

    @Test
    void aMissingReceiveIsRetriedAsOftenAsAllowedAtTheRespondersPace() {
        connect(QueuePairAttribute.RNR_RETRY, 2);
        a.pair.send(1, a.region, 0, 3000, SIGNALED);
        run(2 * 640_000 - 1);
        assertThat(a.tap.trace()).containsExactly("ACKNOWLEDGE 100 2c", "ACKNOWLEDGE 100 2c");

        settle();

        assertThat(a.tap.seen).hasSize(3);
        assertThat(a.polled()).containsExactly("1 RNR_RETRY_EXC_ERR");
    }

    @Test
    void aFenceWaitsForReadsAndSoDoesAReadPastTheLimit() {
        connect(QueuePairAttribute.MAX_QP_RD_ATOMIC, 2);
        a.tap.dropping = _ -> true;
        for (int id = 1; id <= 3; id++) {
            a.pair.read(id, a.region, 0, 8, b.region.remote(), 0, SendFlags.NONE);
        }
        a.pair.write(4, a.region, 0, 8, b.region.remote(), 64, SIGNALED.and(FENCE));
        run(0);
        assertThat(b.tap.trace()).containsExactly("READ_REQUEST 100", "READ_REQUEST 101");

        a.tap.dropping = packet -> packet.psn == 102;
        run(TIMEOUT_NS);
        assertThat(b.tap.trace()).endsWith("READ_REQUEST 102");

        a.tap.dropping = _ -> false;
        settle();
        assertThat(a.polled()).containsExactly("4 WRITE 8");
        assertThat(b.word(64)).isEqualTo(b.word(0));
    }

    @Test
    void aPairThatClosesStillAcknowledgesWhatItGot() {
        connect();
        b.pair.receive(1, b.region, 0, 8);
        a.pair.send(2, a.region, 0, 8, SIGNALED);
        assertThat(b.polled()).containsExactly("1 RECEIVE 8");

        b.context.close();
        b.port.close();
        run(0);

        assertThat(a.polled()).containsExactly("2 SEND 8");
    }

    @Test
    void aPeerThatIsGoneFailsThePairAtOnce() {
        connect(QueuePairAttribute.TIMEOUT, 0);
        a.pair.receive(1, a.region, 0, 8);
        b.device.shutDown("pulled");
        a.pair.send(2, a.region, 0, 8, SIGNALED);

        b.port.close();
        run(0);

        assertThat(a.polled()).containsExactly("2 RETRY_EXC_ERR", "1 WR_FLUSH_ERR");
    }

    @Test
    void aPeerThatKeepsReadingDoesNotStarveRequests() {
        connect();
        var reads = new AtomicInteger();
        var posted = new AtomicBoolean();
        List<String> written = new ArrayList<>();
        beforeStep = () -> {
            a.polled();
            written.addAll(b.polled());
            while (written.isEmpty()
                    && reads.get() < 1000
                    && a.pair.read(0, a.region, 0, 100_000, b.region.remote(), 0, SIGNALED)) {
                reads.incrementAndGet();
            }
            if (!b.tap.seen.isEmpty() && !posted.getAndSet(true)) {
                b.pair.write(1, b.region, 0, 100_000, a.region.remote(), 100_000, SIGNALED);
            }
        };
        run(0);

        assertThat(written).containsExactly("1 WRITE 100000");
        assertThat(reads).hasValueLessThan(100);
    }
}

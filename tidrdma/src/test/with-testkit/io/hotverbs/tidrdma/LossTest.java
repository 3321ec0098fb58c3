package io.hotverbs.tidrdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.testkit.hfi1.Station;
import io.hotverbs.testkit.hfi1.TwoCards;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.SendFlags;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Three pairs keep large and small requests in flight in both directions, on a narrow wire that loses any packet at random. */
class LossTest {
    private static final int PAIRS = 3;
    private static final int REQUESTS_PER_END = 2;
    private static final int SLOT = 3 * TwoCards.SEGMENT;
    private static final int ROUNDS = 3;

    private final List<String> dueAtA = new ArrayList<>();
    private final List<String> dueAtB = new ArrayList<>();

    /** A round of a busy machine takes long, and then a pair waits for its turn beyond its timeout. */
    @ParameterizedTest
    @CsvSource({"0.04, 4000", "0.1, 200"})
    void tidRdmaSurvivesWhatOrdinaryRcSurvives(double loss, int roundUs) {
        for (int seed = 0; seed < 2; seed++) {
            run(false, loss, roundUs, seed);
            run(true, loss, roundUs, seed);
        }
    }

    /** At 0.1 and 1,000 µs this is more than ordinary RC survives: it runs out of retries with the seed 2. */
    @ParameterizedTest
    @CsvSource({
        "0.01, 200",
        "0.04, 200",
        "0.07, 200",
        "0.1, 200",
        "0.01, 4000",
        "0.04, 4000",
        "0.07, 1000",
        "0.1, 1000",
        "0.07, 4000",
        "0.1, 4000"
    })
    @Tag("thorough")
    void tidRdmaSurvivesUpToOneLossInTen(double loss, int roundUs) {
        for (int seed = 0; seed < Integer.getInteger("seeds", 8); seed++) {
            run(true, loss, roundUs, seed);
        }
    }

    private void run(boolean usesTid, double loss, int roundUs, int seed) {
        var cards = new TwoCards();
        cards.memoryBytes = 2 * PAIRS * REQUESTS_PER_END * SLOT;
        List<QueuePair> near = new ArrayList<>();
        List<QueuePair> far = new ArrayList<>();
        for (int pair = 0; pair < PAIRS; pair++) {
            if (usesTid) {
                cards.negotiate();
            } else {
                cards.connectPlainly();
            }
            near.add(cards.near);
            far.add(cards.far);
        }
        var program = new SplittableRandom(seed);
        SplittableRandom dice = program.split();
        cards.wire.capacity = 8 << seed % 8;
        cards.wire.loseAll(_ -> dice.nextDouble() < loss);

        for (int round = 0; round < ROUNDS; round++) {
            for (int slot = 0; slot < 2 * PAIRS * REQUESTS_PER_END; slot += 2) {
                dueAtA.add(post(cards.a, near.get(slot / 2 % PAIRS), cards.b, slot, program));
                dueAtB.add(post(cards.b, far.get(slot / 2 % PAIRS), cards.a, slot + 1, program));
            }
            cards.settleSlowly(() -> dice.nextLong(2000L * roundUs));
            String run = "seed " + seed + (usesTid ? " with" : " without") + " TID RDMA";
            assertFinished(cards.a, dueAtA, run);
            assertFinished(cards.b, dueAtB, run);
        }
        assertThat(near.stream().anyMatch(pair -> TwoCards.count(pair, Counter.TID_SEGMENTS) > 0))
                .isEqualTo(usesTid);
    }

    /** Returns the completion that is due. */
    private static String post(Station own, QueuePair pair, Station peer, int slot, SplittableRandom random) {
        long offset = (long) slot * SLOT;
        long length =
                random.nextInt(3) == 0 ? random.nextInt(1, SLOT) : random.nextLong(64, 3 * 64 + 1) * TwoCards.PAGE;
        if (random.nextBoolean()) {
            pair.write(slot, own.region, offset, length, peer.region.remote(), offset, SendFlags.SIGNALED);
            peer.expect(offset, own, offset, length);
            return slot + " WRITE";
        }
        pair.read(slot, own.region, offset, length, peer.region.remote(), offset, SendFlags.SIGNALED);
        own.expect(offset, peer, offset, length);
        return slot + " READ";
    }

    private static void assertFinished(Station station, List<String> due, String run) {
        assertThat(station.polled()).as(run).containsExactlyInAnyOrderElementsOf(due);
        station.assertMemoryAsExpected();
        station.assertNothingMapped();
        station.restoreMemory();
        due.clear();
    }

    /** Each round lets two packets through, and the responses are always first in line. */
    @Test
    void aRequestThatWaitsBehindItsOwnPairsResponsesSpendsNoRetry() {
        var cards = new TwoCards();
        cards.memoryBytes = 9 * TwoCards.MIB;
        cards.connectPlainly();
        cards.wire.capacity = 2;
        cards.far.read(1, cards.b.region, 0, 8 * TwoCards.MIB, cards.a.region.remote(), 0, SendFlags.SIGNALED);
        cards.b.expect(0, cards.a, 0, 8 * TwoCards.MIB);
        cards.wire.lose("WRITE_ONLY");
        cards.write(2, 8 * TwoCards.MIB, 64);

        cards.settleSlowly(() -> TwoCards.TIMEOUT_NS / 16);

        assertThat(cards.b.polled()).containsExactly("1 READ");
        cards.finishWith("2 WRITE");
    }

    @Test
    void aSegmentThatTakesManyTimeoutsToCrossANarrowWireSpendsNoRetry() {
        var cards = new TwoCards();
        cards.negotiate();
        cards.wire.capacity = 1;
        cards.write(1, 0, TwoCards.SEGMENT);

        cards.settleSlowly(() -> TwoCards.TIMEOUT_NS / 2);

        assertThat(cards.wire.all("TID_RESYNC")).isEmpty();
        cards.finishWith("1 WRITE");
    }
}

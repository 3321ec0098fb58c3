package io.hotverbs.core.progress;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.core.progress.AdaptivePoll.Step;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdaptivePollTest {
    private static final long LIMIT_NS = 200_000;
    private static final long ROUND_NS = 500;
    private static final long NEVER = Long.MAX_VALUE;

    private final AdaptivePoll poll = new AdaptivePoll();
    private long nowNs;
    private long yieldNs = ROUND_NS;
    private int yields;

    /** Runs an idle spell whose work comes after so long a poll, or else during the sleep. Returns the time spent polling. */
    private long spell(long workAfterNs, long limitNs) {
        long startNs = nowNs;
        for (Step step; nowNs - startNs < workAfterNs && (step = poll.next(nowNs, limitNs)) != Step.SLEEP; ) {
            nowNs += step == Step.YIELD ? yieldNs : ROUND_NS;
            yields += step == Step.YIELD ? 1 : 0;
        }
        poll.onWork(nowNs);
        return nowNs - startNs;
    }

    private long meanOf(int spells, long workAfterNs) {
        return IntStream.range(0, spells)
                        .mapToLong(_ -> spell(workAfterNs, LIMIT_NS))
                        .sum()
                / spells;
    }

    @Test
    void aLimitOfZeroTurnsItOff() {
        assertThat(spell(ROUND_NS, 0)).isZero();
    }

    @Test
    void aPollEndsAtTheLimit() {
        assertThat(spell(NEVER, LIMIT_NS)).isEqualTo(LIMIT_NS);
    }

    @Test
    void pollsInVainShrinkToNextToNothingAndComeBackWhenTheyPay() {
        meanOf(10_000, 2_000);
        assertThat(meanOf(100_000, NEVER)).isLessThan(600);

        meanOf(500, 2_000);
        assertThat(meanOf(100, 2_000)).isEqualTo(2_000);
    }

    @Test
    void oneLateAnswerAmongQuickOnesChangesNothing() {
        meanOf(100, 2_000);
        spell(NEVER, LIMIT_NS);

        assertThat(spell(2_000, LIMIT_NS)).isEqualTo(2_000);
    }

    @Test
    void itYieldsAtOnceToASenderOnItsCore() {
        yieldNs = 10_000;
        spell(10_000, LIMIT_NS);

        assertThat(poll.next(nowNs, LIMIT_NS)).isEqualTo(Step.YIELD);
    }

    @Test
    void itStopsYieldingToAThreadThatKeepsTheCore() {
        meanOf(100, 2_000);
        yieldNs = 3_000_000;

        meanOf(1_000, 10_000);

        assertThat(yields).isOne();
    }
}

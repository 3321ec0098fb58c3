package io.hotverbs.fabric.link;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StandstillTest {
    private static final int NOTHING_SENT = 0;
    private static final int ONE_UNREAD = 1;

    private final Lane lane = Lane.allocate();
    private long nowMs = 1_000_000;
    private final Standstill standstill = new Standstill(lane, () -> nowMs);

    @Test
    void aPeerThatRunsAndHasReadEverythingHasNoExcuse() {
        lane.beat(nowMs);
        nowMs += 1000;

        assertThat(standstill.excusesSilence(NOTHING_SENT)).isFalse();
    }

    @Test
    void aPeerThatStandsStillIsWaitedForThirtySeconds() {
        lane.beat(nowMs);
        for (int waitedMs = 50; waitedMs <= 30_000; waitedMs += 50) {
            nowMs += 50;
            assertThat(standstill.excusesSilence(ONE_UNREAD))
                    .as("after %s ms", waitedMs)
                    .isTrue();
        }
        nowMs += 50;

        assertThat(standstill.excusesSilence(ONE_UNREAD)).isFalse();
    }

    @Test
    void aPeerWhoseHeartBeatsButWhichReadsNothingIsNotWaitedForLong() {
        lane.beat(nowMs);
        assertThat(standstill.excusesSilence(ONE_UNREAD)).isTrue();
        lane.beat(nowMs += 3000);

        assertThat(standstill.excusesSilence(ONE_UNREAD)).isFalse();
    }

    @Test
    void aParkedPeerIsWaitedForOnlyWhileItRuns() {
        lane.setPaused(true);
        lane.beat(nowMs += 3_600_000);
        assertThat(standstill.excusesSilence(NOTHING_SENT)).isTrue();
        nowMs += 30_001;

        assertThat(standstill.excusesSilence(NOTHING_SENT)).isFalse();
    }

    @Test
    void aReleasedPeerHasNoHeartbeatAndIsWaitedForWhenItSaysSo() {
        assertThat(standstill.excusesSilence(ONE_UNREAD)).isFalse();
        lane.setPaused(true);

        assertThat(standstill.excusesSilence(ONE_UNREAD)).isTrue();
    }
}

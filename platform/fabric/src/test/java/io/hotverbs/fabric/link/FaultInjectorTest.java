package io.hotverbs.fabric.link;

import static io.hotverbs.fabric.link.Recorder.A;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.Route;
import java.util.List;
import org.junit.jupiter.api.Test;

class FaultInjectorTest {
    private static final int PACKETS = 10_000;

    private long nowNs;

    private Link linkWith(Faults faults) {
        LaneLink link = new LocalSwitch().plug(A);
        faults.injectInto(link, () -> nowNs);
        return link;
    }

    private List<Integer> arrivals(Faults faults) {
        nowNs = 0;
        Link link = linkWith(faults);
        Route route = link.resolve(A);
        var recorder = new Recorder();
        for (int number = 0; number < PACKETS; number++) {
            Recorder.send(route, number, 16);
            recorder.drain(link);
            nowNs += 10_000;
        }
        nowNs += 1_000_000;
        return recorder.drain(link);
    }

    @Test
    void lossDropsItsShare() {
        assertThat(arrivals(new Faults(0.1, 0, 0, 0, 1)))
                .hasSizeBetween(8800, 9200)
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void duplicationRepeatsItsShare() {
        assertThat(arrivals(new Faults(0, 0.1, 0, 0, 1)))
                .hasSizeBetween(10_800, 11_200)
                .isSorted();
    }

    @Test
    void reorderingLosesNothing() {
        List<Integer> arrivals = arrivals(new Faults(0, 0, 0.1, 0, 1));

        assertThat(arrivals)
                .hasSize(PACKETS)
                .doesNotHaveDuplicates()
                .isNotEqualTo(arrivals.stream().sorted().toList());
    }

    @Test
    void theSeedDecides() {
        assertThat(arrivals(new Faults(0.1, 0.1, 0.1, 0, 1)))
                .isEqualTo(arrivals(new Faults(0.1, 0.1, 0.1, 0, 1)))
                .isNotEqualTo(arrivals(new Faults(0.1, 0.1, 0.1, 0, 2)));
    }

    @Test
    void aDelayedPacketTellsTheSleeperWhenToWake() {
        Link link = linkWith(new Faults(0, 0, 0, 500, 1));
        var recorder = new Recorder();
        Recorder.send(link.resolve(A), 1, 16);

        assertThat(recorder.drain(link)).isEmpty();
        assertThat(link.arm()).isEqualTo(500);
        nowNs = 500;
        assertThat(recorder.drain(link)).containsExactly(1);
    }
}

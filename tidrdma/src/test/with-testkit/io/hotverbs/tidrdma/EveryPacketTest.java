package io.hotverbs.tidrdma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.hfi1.Sent;
import io.hotverbs.testkit.hfi1.Station;
import io.hotverbs.testkit.hfi1.TwoCards;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** A 1 MiB WRITE and a 1 MiB READ, disturbed at each place in turn. Every run is on new cards. */
@ParameterizedClass(name = "{0}, on a wire that holds {1} packets")
@CsvSource({"WRITE, 2", "WRITE, 1000", "READ, 2", "READ, 1000"})
record EveryPacketTest(String verb, int capacity) {
    @Test
    @Tag("thorough")
    void anyOnePacketMayBeLost() {
        int packets = run(Set.of(), _ -> {}).size();
        assertThat(packets).isGreaterThanOrEqualTo(260);

        for (int lost = 0; lost < packets; lost++) {
            run(Set.of(lost), _ -> {});
        }
    }

    /** The second is chosen from the run that lost the first, so it may be one that only the recovery sends. */
    @Test
    void anyTwoControlOrSegmentFinalPacketsMayBeLost() {
        int runs = 0;
        for (int first : keyPacketsAfter(-1, run(Set.of(), _ -> {}))) {
            for (int second : keyPacketsAfter(first, run(Set.of(first), _ -> {}))) {
                run(Set.of(first, second), _ -> {});
                runs++;
            }
        }
        assertThat(runs).isGreaterThanOrEqualTo(8 * 7 / 2);
    }

    private static List<Integer> keyPacketsAfter(int place, List<Sent> log) {
        return IntStream.range(place + 1, log.size())
                .filter(i -> !log.get(i).isTidData() || !log.get(i).tid().suppressHeader)
                .boxed()
                .toList();
    }

    @Test
    @Tag("thorough")
    void bothCardsMayBeSwappedAtAnyOnePacket() {
        List<Sent> undisturbed = run(Set.of(), _ -> {});

        for (int packet = 1; packet <= undisturbed.size(); packet++) {
            int first = packet;
            var swaps = new AtomicInteger();
            List<Sent> log = run(Set.of(), cards -> swap(cards, first, Integer.MAX_VALUE, swaps));

            assertThat(swaps).hasValueBetween(packet < 260 ? 2 : 0, 2);
            assertThat(log.stream().filter(Sent::isTidData).count())
                    .as("nothing goes twice")
                    .isEqualTo(256);
        }
    }

    /** For a WRITE, that includes the time in which a RESYNC is outstanding. */
    @Test
    void bothCardsMayBeSwappedAfterEveryPacketOfARecovery() {
        for (int lost : keyPacketsAfter(-1, run(Set.of(), _ -> {}))) {
            var swaps = new AtomicInteger();
            run(Set.of(lost), cards -> swap(cards, 1, 1, swaps));

            assertThat(swaps).hasValueGreaterThan(2 * 256);
        }
    }

    /** Swaps each card when so many packets have passed its port, and then at each interval. */
    private static void swap(TwoCards cards, int first, int interval, AtomicInteger swaps) {
        List<Station> stations = List.of(cards.a, cards.b);
        stations.forEach(station -> station.port.allowance = first);
        cards.beforeRound = () -> stations.stream()
                .filter(station -> station.port.allowance == 0)
                .forEach(station -> {
                    station.swapTo(Model.HFI1);
                    station.port.allowance = interval;
                    swaps.incrementAndGet();
                });
    }

    /** Runs the transfer without the packets at these places, checks how it ends, and returns what was sent. */
    private List<Sent> run(Set<Integer> lost, Consumer<TwoCards> preparation) {
        var cards = new TwoCards();
        cards.memoryBytes = TwoCards.MIB + 2 * TwoCards.PAGE;
        cards.negotiate();
        cards.wire.capacity = capacity;
        cards.wire.loseAll(_ -> lost.contains(cards.wire.log.size() - 1));
        preparation.accept(cards);
        if (verb.equals("WRITE")) {
            cards.write(1, TwoCards.PAGE, TwoCards.MIB);
        } else {
            cards.read(1, TwoCards.PAGE, TwoCards.MIB);
        }
        assertThatCode(() -> cards.finishWith("1 " + verb))
                .as("without packets %s", lost)
                .doesNotThrowAnyException();
        assertThat(lost).allMatch(place -> place < cards.wire.log.size());
        return cards.wire.log;
    }
}

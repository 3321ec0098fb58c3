package org.example.tiny;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.conformance.ConformanceKit;
import io.hotverbs.conformance.Operator;
import io.hotverbs.conformance.Outcome;
import io.hotverbs.conformance.Report;
import io.hotverbs.conformance.Result;
import io.hotverbs.conformance.SpareCard;
import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.SwapReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;

/** Tries the two built bundles in a runtime of its own. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TinyIT {
    private static final Path FIRST = Path.of("target", "tiny.jar").toAbsolutePath();
    private static final Path NEXT = Path.of("target", "tiny-next.jar").toAbsolutePath();

    private final Hotverbs runtime = Hotverbs.start();
    private final Set<String> plugged = new HashSet<>();

    @BeforeEach
    void install() throws BundleException {
        runtime.context().installBundle(FIRST.toUri().toString()).start();
    }

    @AfterEach
    void uninstall() throws BundleException {
        for (DeviceInfo card : runtime.admin().devices()) {
            if (plugged.remove(card.name())) {
                runtime.admin().unpin(card.name());
                runtime.cards().unplug(card.name());
            }
        }
        for (Bundle bundle : runtime.context().getBundles()) {
            if (bundle.getSymbolicName().equals("org.example.tiny")) {
                bundle.uninstall();
            }
        }
    }

    @AfterAll
    void stop() {
        runtime.close();
    }

    @Test
    void takesOnlyCardsWithItsFirmware() {
        plug(card("tiny0"));
        plug(CardSpec.of("plain", "sim"));

        assertThat(providerOf("tiny0")).isEqualTo("tiny:1.0.0");
        assertThat(List.of("sim0", "sim1", "plain"))
                .allSatisfy(name -> assertThat(providerOf(name)).startsWith("sim:"));
    }

    @Test
    void keepsEveryRuleThatNeedsNoFurtherCapability() {
        Device device = plug(card("tiny0"));
        Report report = ConformanceKit.on(device).withOperator(new Spares()).run();

        assertThat(report.with(Outcome.FAILED)).isEmpty();
        assertThat(report.with(Outcome.PASSED))
                .map(Result::rule)
                .isEqualTo(rules(1, 19, 21, 21, 33, 38, 48, 51, 53, 53, 55, 79, 85, 99, 126, 136));
        assertThat(report.with(Outcome.UNBREAKABLE)).map(Result::rule).containsExactly(47);
        assertThat(report.with(Outcome.NOT_RUN)).isEmpty();
        assertThat(report.with(Outcome.SKIPPED))
                .allSatisfy(skipped -> assertThat(Capability.values())
                        .anyMatch(lacked ->
                                !device.supports(lacked) && skipped.reason().contains(lacked.name())));
    }

    /** 300 connections put more than a link holds under way at once. */
    @ParameterizedTest
    @CsvSource({"local, 300, 0", "shm, 4, 0", "local, 4, 0.02"})
    void isUpgradedUnderTraffic(String link, int connections, double faults) {
        Device near = plug(card("near").link(link).loss(faults).duplication(faults));
        Device far = plug(card("far").link(link).loss(faults).duplication(faults));
        try (var traffic = new Traffic(near, far, connections)) {
            for (String name : List.of("near", "far")) {
                traffic.begin();
                SwapReport swap = name.equals("near")
                        ? runtime.admin().swap(name, NEXT)
                        : runtime.admin().swap(name, "tiny:1.0.1");
                assertThat(swap.from()).isEqualTo("tiny:1.0.0");
                assertThat(providerOf(name)).isEqualTo("tiny:1.0.1");
                assertThat(swap.queuePairs()).isEqualTo(connections);
                traffic.finishAndVerify();
            }
        }
    }

    @Test
    void handsOverMessagesThatAreHalfMoved() {
        try (var traffic = new Traffic(plug(card("near")), plug(card("far")), 300)) {
            CompletableFuture<Void> swaps = CompletableFuture.runAsync(() -> {
                for (int swap = 0; swap < 40; swap++) {
                    runtime.admin().swap(swap % 2 == 0 ? "near" : "far", "tiny");
                }
            });
            do {
                traffic.begin();
                traffic.finishAndVerify();
            } while (!swaps.isDone());
            swaps.join();
        }
    }

    @Test
    void waitsForRoomOnAFullLink() throws BundleException {
        Device near = plug(card("near"));
        Device far = plug(card("far"));
        Bundle next = runtime.context().installBundle(NEXT.toUri().toString());
        next.start();
        runtime.admin().pin("far", "tiny:1.0.1");
        try (var traffic = new Traffic(near, far, 300)) {
            // That parks the pinned device, so nothing empties the link.
            next.stop();
            traffic.begin();
            assertThat(near.counters().get(Counter.PACKETS_SENT)).isBetween(1L, 299L);

            runtime.admin().swap("near", "tiny:1.0.0");
            next.start();
            runtime.admin().swap("far", "tiny:1.0.1");
            traffic.finishAndVerify();
        }
    }

    @Test
    void dropsThePacketsOfAnotherProvider() {
        Device tiny = plug(card("tiny0"));
        try (Context own = tiny.open();
                Context other = runtime.device("sim0").open()) {
            QueuePair target =
                    own.createProtectionDomain().createQueuePair(QueuePairSpec.reliable(own.createCompletionQueue(1)));
            CompletionQueue completions = other.createCompletionQueue(1);
            QueuePair stranger = other.createProtectionDomain().createQueuePair(QueuePairSpec.reliable(completions));
            target.connect(stranger.endpoint());
            stranger.connect(target.endpoint());
            assertThat(stranger.newSendBatch().send(1, SendFlags.SIGNALED).post())
                    .isTrue();

            List<CompletionStatus> outcomes = new ArrayList<>();
            while (outcomes.isEmpty() && !Thread.currentThread().isInterrupted()) {
                completions.poll(1, completion -> outcomes.add(completion.status()));
            }
            assertThat(outcomes).containsExactly(CompletionStatus.RETRY_EXC_ERR);
            assertThat(tiny.counters().get(Counter.PACKETS_DROPPED)).isPositive();
            assertThat(target.state()).isEqualTo(QueuePairState.RTS);
        }
    }

    private static CardSpec card(String name) {
        return CardSpec.of(name, "sim").firmware("9.0");
    }

    private Device plug(CardSpec card) {
        String name = card.settings().get("name");
        runtime.cards().plug(card);
        plugged.add(name);
        return runtime.device(name);
    }

    private String providerOf(String device) {
        return runtime.admin().devices().stream()
                .filter(info -> info.name().equals(device))
                .map(info -> info.provider() + ":" + info.providerVersion())
                .findAny()
                .orElseThrow();
    }

    /** Takes the first and the last number of each run of rules. */
    private static List<Integer> rules(int... runs) {
        return IntStream.range(0, runs.length / 2)
                .flatMap(run -> IntStream.rangeClosed(runs[2 * run], runs[2 * run + 1]))
                .boxed()
                .toList();
    }

    private final class Spares implements Operator {
        @Override
        public List<String> deviceNames() {
            return runtime.devices().stream().map(Device::name).toList();
        }

        @Override
        public SpareCard plugSpare() {
            return new Spare(runtime, plug(card("spare")));
        }
    }

    private record Spare(Hotverbs runtime, Device device) implements SpareCard {
        @Override
        public void swap() {
            runtime.admin().swap(device.name(), "tiny");
        }

        @Override
        public void setLinkUp(boolean up) {
            runtime.cards().setLinkUp(device.name(), up);
        }

        @Override
        public void unplug() {
            runtime.cards().unplug(device.name());
        }
    }
}

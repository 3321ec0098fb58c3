package io.hotverbs.traffic.perf;

import static io.hotverbs.traffic.MeddledCards.SOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.traffic.MeddledCards;
import io.hotverbs.traffic.PerfPlan;
import io.hotverbs.traffic.PerfResult;
import io.hotverbs.traffic.PerfTest;
import io.hotverbs.traffic.PerftestPlan;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Partner;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttributes;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The loops of perf, and the checks that keep its figures honest. */
class MeasurementTest {

    private static final Duration UNTIMED = Duration.ofDays(1);

    @AutoClose
    final MeddledCards cards = new MeddledCards();

    private PerfResult measure(PerfTest test, Device client) {
        Device server = cards.plug(SOUND);
        var plan = new PerfPlan(
                test, "sim", Map.of(), "local", test.isAtomic() ? 8 : 5000, Duration.ofMillis(20), PerfPlan.Load.PLAIN);
        return Partner.inThread(
                control -> PerfServer.serve(server, plan, control, () -> {}),
                control -> PerfClient.measure(client, plan, control, () -> {}));
    }

    @ParameterizedTest
    @EnumSource
    void soundDevicesPassTheChecks(PerfTest test) {
        PerfResult result = measure(test, cards.plug(SOUND));

        assertThat(result.operations()).isPositive();
        assertThat(result.latencyUsP50() != null).isEqualTo(test.isLatency());
    }

    /** The buffer still gets the right content, so only the count of bytes can show this. */
    @ParameterizedTest
    @EnumSource(names = {"WRITE_BW", "READ_BW"})
    void requestsThatMoveNothingFailTheByteCount(PerfTest test) {
        Device device = (Device) emptyingEverySecondRequest(Device.class, cards.plug(SOUND), new AtomicInteger());

        assertThatThrownBy(() -> measure(test, device))
                .isInstanceOf(WorkloadException.class)
                .hasMessageMatching("expected \\d+ bytes to arrive, and counted \\d+");
    }

    private static Object emptyingEverySecondRequest(Class<?> type, Object real, AtomicInteger requests) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
            if (Set.of("write", "read").contains(method.getName()) && requests.incrementAndGet() % 2 == 0) {
                arguments[3] = 0L;
            }
            Object result = method.invoke(real, arguments);
            return Set.of(Context.class, ProtectionDomain.class, QueuePair.class)
                            .contains(method.getReturnType())
                    ? emptyingEverySecondRequest(method.getReturnType(), result, requests)
                    : result;
        });
    }

    /** Returns an end of perftest whose queue pairs are each connected to themselves. */
    private static PerfEnd loopedBack(Context context, PerfTest test, int pairs, int sendDepth) {
        var plan = new PerftestPlan(test, 8, 0, null, pairs, sendDepth, 256, false, QueuePairAttributes.NONE);
        var end = new PerfEnd(context, PerfSetup.of(plan), Duration.ofSeconds(30));
        for (PerfQueuePair each : end.pairs) {
            each.connect(each.pair.endpoint(), QueuePairAttributes.NONE, end.offered);
        }
        return end;
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 300", "3, 300", "128, 5", "100, 301"})
    void aCountedRunMakesExactlyThatManyRequestsOnEachPair(int sendDepth, int iterations) {
        try (Context context = cards.plug(SOUND).open()) {
            PerfEnd end = loopedBack(context, PerfTest.SEND_BW, 3, sendDepth);
            var run = new PerfRun(end);

            run.keepQueuesFull(UNTIMED, iterations - 1);
            run.finishEachPair();

            assertThat(end.pairs).allMatch(pair -> pair.posted == iterations && pair.isIdle());
            assertThat(List.of(run.operations, end.received)).containsOnly(3L * iterations);
        }
    }

    @ParameterizedTest
    @CsvSource({"SEND_LAT, 1", "SEND_LAT, 300", "WRITE_LAT, 300", "READ_LAT, 1"})
    void aCountedRunOfRoundTripsHasALatency(PerfTest test, long iterations) {
        try (Context context = cards.plug(SOUND).open()) {
            var run = new PerfRun(loopedBack(context, test, 1, 1));

            run.timeRoundTrips(UNTIMED, iterations, true, false);
            PerfResult result = run.result("sim", "local", run.stop(), 0, new PerfEnd.Receipts(0, 0, 0), null);

            assertThat(result.operations()).isEqualTo(iterations);
            assertThat(result.latencyUsP50()).isPositive();
        }
    }
}

package io.hotverbs.traffic.perf;

import io.hotverbs.traffic.PauseResult;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Editions;
import io.hotverbs.traffic.rig.Pauses;
import io.hotverbs.traffic.rig.Poller;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.traffic.rig.Worker;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.admin.CardSpec;
import io.hotverbs.verbs.admin.ProviderInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Swaps a card's provider while one thread keeps all of its queue pairs busy, each sending to itself. */
public final class PauseMeter {
    private static final int OUTSTANDING = 64;
    private static final int MESSAGE_BYTES = 4096;
    private static final Duration SLICE = Duration.ofMillis(20);
    private static final long SENT = 1L << Integer.SIZE;

    private final MemoryRegion region;
    private final QueuePair[] pairs;
    private final Poller poller;
    private final AtomicLong messages = new AtomicLong();
    private final AtomicLong longestGapNs = new AtomicLong();
    private long completions;

    private PauseMeter(Context context, int queuePairs) {
        ProtectionDomain domain = context.createProtectionDomain();
        CompletionQueue queue = context.createCompletionQueue(3 * OUTSTANDING * queuePairs);
        region = domain.allocate(2 * MESSAGE_BYTES, Access.LOCAL_WRITE);
        poller = new Poller(queue, Duration.ofSeconds(30), this::onCompletion);
        pairs = new QueuePair[queuePairs];
        for (int i = 0; i < queuePairs; i++) {
            pairs[i] = domain.createQueuePair(
                    QueuePairSpec.reliable(queue).sendDepth(OUTSTANDING).receiveDepth(2 * OUTSTANDING));
            // With thousands of pairs, one's turn may take longer to come than the usual timeout allows.
            pairs[i].connect(pairs[i].endpoint(), QueuePairAttributes.NONE.with(QueuePairAttribute.TIMEOUT, 20));
        }
    }

    public static PauseResult run(Services services, int queuePairs, int swaps, String model) {
        try (var testbed = new Testbed(services, "pause");
                Context context =
                        testbed.plug(name -> CardSpec.of(name, model), Map.of()).open()) {
            var meter = new PauseMeter(context, queuePairs);
            String device = context.device().name();
            ProviderInfo provider = Editions.driving(services, device);
            var pauses = new Pauses();
            var gaps = new Pauses();
            List<Double> timeline = new ArrayList<>();
            int cut = 0;
            double[] rates = new double[swaps];
            double[] recoveries = new double[swaps];
            double[] lostMs = new double[swaps];
            try (var consumer = new Worker<>("pause", meter::keepBusy)) {
                meter.rateOver(Duration.ofSeconds(2));
                for (int swap = 0; swap < swaps && !consumer.isDone(); swap++) {
                    meter.rateOver(Duration.ofMillis(500));
                    timeline.clear();
                    rates[swap] = meter.rateOver(Duration.ofMillis(500), timeline);
                    meter.longestGapNs.set(0);
                    long messagesBefore = meter.messages.get();
                    long startNs = System.nanoTime();
                    try (var swapper = new Worker<>(
                            "pause-swap",
                            () -> testbed.copies().swap(device, provider).pause())) {
                        while (!swapper.isDone()) {
                            meter.rateOver(SLICE, timeline);
                        }
                        pauses.add(swapper.result());
                    }
                    cut = timeline.size() - 1;
                    meter.rateOver(Duration.ofMillis(800), timeline);
                    recoveries[swap] = meter.rateOver(Duration.ofMillis(200), timeline) / Math.max(1, rates[swap]);
                    double doneMs = 1e3 * (meter.messages.get() - messagesBefore) / Math.max(1, rates[swap]);
                    lostMs[swap] = Math.max(0, (System.nanoTime() - startNs) / 1e6 - doneMs);
                    gaps.add(Duration.ofNanos(meter.longestGapNs.get()));
                }
                var _ = consumer.isDone();
            }
            return new PauseResult(
                    model,
                    queuePairs,
                    pauses.count(),
                    pauses.microsecondsAt(50),
                    pauses.microsecondsAt(100),
                    gaps.microsecondsAt(50),
                    gaps.microsecondsAt(100),
                    median(lostMs),
                    Arrays.stream(lostMs).max().orElseThrow(),
                    median(rates) / 1e6,
                    median(recoveries),
                    new PauseResult.Timeline(SLICE.toMillis(), cut, timeline));
        }
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    /** Also adds the rate of each slice, in millions a second. */
    private double rateOver(Duration time, List<Double> timeline) {
        double sum = 0;
        long slices = time.dividedBy(SLICE);
        for (int slice = 0; slice < slices; slice++) {
            timeline.add(rateOver(SLICE) / 1e6);
            sum += timeline.getLast();
        }
        return sum * 1e6 / slices;
    }

    private double rateOver(Duration time) {
        long before = messages.get();
        long startNs = System.nanoTime();
        Waits.nap(time);
        return (messages.get() - before) * 1e9 / (System.nanoTime() - startNs);
    }

    private boolean keepBusy() {
        for (int pair = 0; pair < pairs.length; pair++) {
            for (int i = 0; i < OUTSTANDING; i++) {
                post(pair);
                post(pair);
                post(SENT + pair);
            }
        }
        long lastNs = System.nanoTime();
        while (!Thread.currentThread().isInterrupted()) {
            long before = completions;
            poller.poll();
            if (completions != before) {
                long nowNs = System.nanoTime();
                if (nowNs - lastNs > longestGapNs.get()) {
                    longestGapNs.set(nowNs - lastNs);
                }
                lastNs = nowNs;
                messages.lazySet(completions / 2);
            }
        }
        return true;
    }

    private void onCompletion(Completion completion) {
        completions++;
        post(completion.id());
    }

    /** A request's id is the index of its pair, plus {@link #SENT} for a SEND. */
    private void post(long id) {
        QueuePair pair = pairs[(int) id];
        boolean posted = id >= SENT
                ? pair.send(id, region, 0, MESSAGE_BYTES, SendFlags.SIGNALED)
                : pair.receive(id, region, MESSAGE_BYTES, MESSAGE_BYTES);
        if (!posted) {
            throw new WorkloadException("a queue that had room refused a request");
        }
    }
}

package io.hotverbs.shell.commands;

import static java.util.Objects.requireNonNull;

import io.hotverbs.shell.output.Top;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.SwapRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;

/** Samples every device's throughput for as long as anything holds it, and remembers the last few minutes. */
final class ThroughputSampler {
    static final Duration INTERVAL = Duration.ofMillis(500);

    private static final int MOST_SAMPLES = 600;

    private record Reading(long timeNs, long bytesSent, long bytesReceived) {}

    private final BundleContext bundle;
    private final Map<String, Reading> readings = new HashMap<>();
    private final Map<String, Deque<Top.Sample>> samples = new HashMap<>();
    private @Nullable ScheduledExecutorService sampler;
    private int holders;

    ThroughputSampler(BundleContext bundle) {
        this.bundle = bundle;
    }

    /** Returns the swaps that took a device from one provider to the next. */
    static Stream<SwapRecord> changesOf(String device, List<SwapRecord> history) {
        return history.stream()
                .filter(swap -> swap.device().equals(device))
                .filter(swap -> swap.failure() == null && swap.cause() != SwapRecord.Cause.FIRST_MATCH);
    }

    synchronized void hold() {
        if (holders++ == 0) {
            sampler = Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform()
                    .name("hotverbs-meter")
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .factory());
            var _ = sampler.scheduleWithFixedDelay(this::sample, 0, INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    synchronized void release() {
        if (--holders == 0) {
            requireNonNull(sampler).shutdown();
            readings.clear();
            samples.clear();
        }
    }

    private void sample() {
        try {
            note(DeviceLease.map(bundle, null, device -> Map.entry(device.name(), read(device))));
        } catch (VerbsException busy) {
            // The next sample covers this time too.
        }
    }

    private static Reading read(Device device) {
        Map<Counter, Long> counts = device.counters();
        return new Reading(
                System.nanoTime(),
                counts.getOrDefault(Counter.BYTES_SENT, 0L),
                counts.getOrDefault(Counter.BYTES_RECEIVED, 0L));
    }

    private synchronized void note(List<Map.Entry<String, Reading>> latest) {
        Set<String> present =
                latest.stream().map(Map.Entry::getKey).filter(_ -> holders > 0).collect(Collectors.toSet());
        for (Map.Entry<String, Reading> entry : latest) {
            Reading now = entry.getValue();
            Reading before = readings.put(entry.getKey(), now);
            if (before != null) {
                double elapsedNs = now.timeNs() - before.timeNs();
                Deque<Top.Sample> series = samples.computeIfAbsent(entry.getKey(), _ -> new ArrayDeque<>());
                series.add(new Top.Sample(
                        Instant.now(),
                        Math.max(0, now.bytesSent() - before.bytesSent()) / elapsedNs,
                        Math.max(0, now.bytesReceived() - before.bytesReceived()) / elapsedNs));
                if (series.size() > MOST_SAMPLES) {
                    series.remove();
                }
            }
        }
        readings.keySet().retainAll(present);
        samples.keySet().retainAll(present);
        notifyAll();
    }

    synchronized void awaitSample() throws InterruptedException {
        TimeUnit.MILLISECONDS.timedWait(this, 2 * INTERVAL.toMillis());
    }

    /** Returns them oldest first. */
    synchronized List<Top.Sample> samplesOf(String device) {
        return List.copyOf(samples.getOrDefault(device, new ArrayDeque<>()));
    }
}

package io.hotverbs.core;

import io.hotverbs.core.progress.Hold;
import io.hotverbs.verbs.DeviceState;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks at the threads that are in providers, to find hangs and stalls, and ends probations. */
final class Watchdog implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(100);
    private static final Duration INTERVAL_ON_PROBATION = Duration.ofMillis(25);

    /** Most calls are over by then, and cost no reading of a thread's clock. */
    private static final Duration SECOND_LOOK = Duration.ofMillis(1);

    private static final Duration THIRD_LOOK = Duration.ofMillis(4);

    /** A call that computes this long between the second look and the third is a stall. */
    private static final Duration STALL = Duration.ofMillis(3);

    /** How long a thread has to leave the provider after its interrupt. */
    private static final Duration GRACE = Duration.ofMillis(150);

    /** Zero for no limit. */
    volatile Duration hangTimeout = Duration.ZERO;

    private final Collection<PublishedDevice> devices;
    private final Recovery recovery;
    private final TaskThread thread = new TaskThread("hotverbs-watchdog");
    private final Map<Hold, Stay> stays = new HashMap<>();

    /** Its length is counted in looks, so that a pause of the whole JVM adds only one. */
    private static final class Stay {
        final Hold hold;
        Duration length = Duration.ZERO;

        @Nullable
        Duration interruptedAt;

        Stay(Hold hold) {
            this.hold = hold;
        }
    }

    Watchdog(Collection<PublishedDevice> devices, Recovery recovery) {
        this.devices = devices;
        this.recovery = recovery;
        scheduleLook();
    }

    private void scheduleLook() {
        boolean isWary = !stays.isEmpty() || devices.stream().anyMatch(published -> published.probation != null);
        Duration interval = isWary ? INTERVAL_ON_PROBATION : INTERVAL;
        thread.after(interval, () -> {
            try {
                look(interval);
            } finally {
                scheduleLook();
            }
        });
    }

    private void look(Duration interval) {
        Map<PublishedDevice, List<Hold>> holds = new HashMap<>();
        devices.forEach(published -> holds.put(published, published.device.holds()));
        List<Hold> all = holds.values().stream().flatMap(List::stream).toList();
        Set<Hold> stalled = findStalls(all);
        watchForHangs(all, interval);
        holds.forEach((published, its) -> {
            published.conduct.onLook(its.stream().filter(stalled::contains).toList());
            published.device.reportFault();
            judge(published);
        });
    }

    private static Set<Hold> findStalls(List<Hold> holds) {
        Set<Hold> stalled = holds.stream().filter(Hold::isBlocked).collect(Collectors.toCollection(HashSet::new));
        List<Hold> lasting = stillGoingOn(holds, SECOND_LOOK);
        lasting.forEach(Hold::mark);
        stillGoingOn(lasting, THIRD_LOOK).stream()
                .filter(hold -> hold.hasComputed(STALL))
                .forEach(stalled::add);
        return stalled;
    }

    private static List<Hold> stillGoingOn(List<Hold> holds, Duration later) {
        if (holds.stream().anyMatch(Hold::goesOn)) {
            LockSupport.parkNanos(later.toNanos());
        }
        return holds.stream().filter(Hold::goesOn).toList();
    }

    private void watchForHangs(List<Hold> holds, Duration interval) {
        Duration timeout = hangTimeout;
        stays.keySet().removeIf(hold -> !hold.goesOn());
        stays.values()
                .forEach(stay -> stay.length =
                        stay.length.plus(interval).plus(SECOND_LOOK).plus(THIRD_LOOK));
        holds.stream()
                .filter(hold -> timeout.isPositive() && hold.goesOn())
                .forEach(hold -> stays.putIfAbsent(hold, new Stay(hold)));
        for (Stay stay : stays.values()) {
            if (stay.interruptedAt != null) {
                if (stay.length.compareTo(stay.interruptedAt.plus(GRACE)) >= 0) {
                    stay.hold.evict();
                }
            } else if (stay.length.compareTo(timeout) >= 0
                    && stay.hold.isStuck(timeout.dividedBy(8))
                    && stay.hold.interrupt(timeout)) {
                stay.interruptedAt = stay.length;
            }
        }
    }

    private void judge(PublishedDevice published) {
        Probation probation = published.probation;
        if (probation == null || published.device.status().state() != DeviceState.ACTIVE) {
            return;
        }
        Optional<String> verdict = probation.verdict(published.conduct);
        if (verdict.isPresent()) {
            published.endProbation(probation, Probation.End.LEFT);
            recovery.reject(published, probation.provider, verdict.get());
        } else if (!probation.left().isPositive()) {
            published.endProbation(probation, probation.endWithoutVerdict());
        }
    }

    @Override
    public void close() {
        thread.close();
    }
}

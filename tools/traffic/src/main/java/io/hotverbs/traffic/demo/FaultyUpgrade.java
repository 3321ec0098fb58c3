package io.hotverbs.traffic.demo;

import static java.util.Objects.requireNonNull;

import io.hotverbs.traffic.DemoListener;
import io.hotverbs.traffic.RollbackResult;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.rig.Editions;
import io.hotverbs.traffic.rig.ProviderCopies;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.verbs.admin.QuarantineInfo;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.admin.SwapReport;
import io.hotverbs.verbs.spi.Driver;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Swaps a device to a provider with a bug that no rehearsal finds, and waits until the core has taken it back. */
final class FaultyUpgrade {
    private static final Duration IN_SERVICE = Duration.ofMillis(300);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Services services;
    private final String device;
    private final AtomicReference<@Nullable Instant> struckAt = new AtomicReference<>();
    private volatile boolean isDue;

    FaultyUpgrade(Services services, String device) {
        this.services = services;
        this.device = device;
    }

    RollbackResult run(ProviderCopies copies, DemoListener listener) {
        String faulty = copies.installChanged(
                Editions.driving(services, device), sound -> (card, host) -> withBug(sound.attach(card, host)));
        listener.onNote("  the sender gets " + faulty + ", which has a bug: it passes its rehearsal, and throws later");
        SwapReport upgrade = services.devices().swap(device, faulty);
        listener.onNote("  " + upgrade.from() + " -> " + faulty + ", on probation");
        Waits.nap(IN_SERVICE);
        isDue = true;
        String reason = awaitQuarantine(faulty);
        SwapRecord back = services.devices().history().reversed().stream()
                .filter(swap -> swap.device().equals(device))
                .findFirst()
                .orElseThrow();
        Duration took = Duration.between(requireNonNull(struckAt.get()), back.time());
        listener.onNote("  " + faulty + " -> " + back.to() + ", rolled back by itself");
        return new RollbackResult(faulty, back.to(), reason, took.toNanos() / 1e3);
    }

    private String awaitQuarantine(String id) {
        for (long startNs = System.nanoTime();
                System.nanoTime() - startNs < PATIENCE.toNanos();
                Waits.nap(Duration.ofMillis(1))) {
            for (QuarantineInfo entry : services.devices().quarantine()) {
                if (entry.provider().equals(id) && struckAt.get() != null) {
                    return entry.reason();
                }
            }
        }
        throw new WorkloadException(device + " was not rolled back from " + id);
    }

    private Driver withBug(Driver sound) {
        return (Driver) Proxy.newProxyInstance(
                Driver.class.getClassLoader(), new Class<?>[] {Driver.class}, (_, method, arguments) -> {
                    if (isDue && method.getName().equals("progress")) {
                        struckAt.compareAndSet(null, Instant.now());
                        throw new PlantedBug();
                    }
                    try {
                        return method.invoke(sound, arguments);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                });
    }

    /** It has no stack trace, which the log would print in the middle of the demo. */
    private static final class PlantedBug extends RuntimeException {
        private static final long serialVersionUID = 1;

        PlantedBug() {
            super("a bug that the demo has planted", null, false, false);
        }
    }
}

package io.hotverbs.core;

import io.hotverbs.core.device.DriverSource;
import io.hotverbs.core.device.Handover;
import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.core.swap.Candidate;
import io.hotverbs.core.swap.Catalog;
import io.hotverbs.core.swap.Swap;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.SwapReport;
import io.hotverbs.verbs.spi.Card;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentSkipListMap;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each card paired with a provider as both come and go. */
final class Matchmaker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Matchmaker.class);

    final Catalog catalog;
    /** Swaps run here, so that they never overlap and a stopping bundle never has to wait for one. */
    final TaskThread swapThread = new TaskThread("hotverbs-swap");

    /** Consumers are activated by a registration, and may then wait for a swap. So registering is not left to that thread. */
    private final TaskThread serviceThread = new TaskThread("hotverbs-services");

    volatile Duration parkTimeout = Duration.ZERO;

    private final BundleContext context;
    private final Map<String, PublishedDevice> devices = new ConcurrentSkipListMap<>();

    Matchmaker(BundleContext context) {
        this.context = context;
        this.catalog = new Catalog(context);
    }

    /** Returns a live view, by name. */
    Map<String, PublishedDevice> devices() {
        return Collections.unmodifiableMap(devices);
    }

    void addCard(Card card) {
        var published = new PublishedDevice(context, card, serviceThread::later);
        published.device.handover().onEmptied(() -> swapThread.later(this::findProviders));
        // It is listed only after this first search, so that the swap thread cannot run a second at the same time.
        if (!devices.containsKey(card.name())) {
            findProvider(published);
        }
        if (devices.putIfAbsent(card.name(), published) == null) {
            // A provider may have come or gone meanwhile.
            DriverSource source = published.device.status().source();
            parkIfWithdrawn(published);
            swapThread.later(this::findProviders);
            if (source != null) {
                published.onProviderFound();
            }
        } else {
            LOG.error("A second card named {} is ignored", card.name());
            published.remove("another card has its name");
        }
    }

    void removeCard(Card card) {
        PublishedDevice published = devices.get(card.name());
        if (published != null && published.device.card().equals(card)) {
            devices.remove(card.name());
            published.remove("its card was removed");
        }
    }

    /** Has {@code addition} put a provider or extension into the catalog. */
    void add(ServiceReference<?> reference, Runnable addition) {
        try {
            addition.run();
            swapThread.later(this::findProviders);
        } catch (VerbsException unreadable) {
            LOG.error("The service of {} is ignored: {}", reference.getBundle(), unreadable.reason());
        }
    }

    /** The bundle's classes may stop loading once this returns, so its devices are parked here and now. */
    void remove(ServiceReference<?> reference) {
        catalog.remove(reference);
        devices.values().forEach(this::parkIfWithdrawn);
        swapThread.later(this::findProviders);
    }

    /** Under the gate, so that a swap which is just ending is either seen here, or sees the withdrawal itself. */
    private void parkIfWithdrawn(PublishedDevice published) {
        DriverSource source = published.device.handover().settledSource();
        if (source != null && source.isWithdrawn()) {
            park(published, source);
        }
    }

    private void park(PublishedDevice published, DriverSource source) {
        Duration timeout = parkTimeout;
        Handover handover = published.device.handover();
        if (handover.park(source)) {
            published.lastCandidate = (Candidate) source;
            ManagedDevice.Status parked = published.device.status();
            if (parked.state() == DeviceState.PARKED) {
                LOG.info("{} is parked: {}", published.name(), parked.reason());
                String reason = parked.reason() + ", and none took over within " + timeout.toMillis() + " ms";
                swapThread.after(timeout, () -> handover.giveUp(parked, reason));
            }
        }
    }

    SwapReport swap(PublishedDevice published, List<Candidate> candidates) {
        SwapReport report = move(published, candidates);
        serviceThread.later(published::onProviderFound);
        return report;
    }

    private static SwapReport move(PublishedDevice published, List<Candidate> candidates) {
        SwapReport report = Swap.run(published.device, candidates);
        published.lastCandidate = null;
        LOG.info("{} moved from {} to {}, pausing for {}", report.device(), report.from(), report.to(), report.pause());

        return report;
    }

    private void findProviders() {
        if (context.getBundle(Constants.SYSTEM_BUNDLE_ID).getState() != Bundle.STOPPING) {
            for (PublishedDevice published : devices.values()) {
                if (published.needsProvider() && findProvider(published)) {
                    serviceThread.later(published::onProviderFound);
                }
                extendIfPossible(published);
            }
        }
    }

    /** An extension only adds to what its provider does, so a device that has none takes one as soon as there is one. */
    private void extendIfPossible(PublishedDevice published) {
        if (published.device.status().source() instanceof Candidate current && current.extension() == null) {
            catalog.candidates(current).stream()
                    .limit(1)
                    .filter(best -> best.extension() != null && best.provider().equals(current.provider()))
                    .forEach(best -> {
                        try {
                            move(published, List.of(best));
                        } catch (VerbsException failure) {
                            LOG.warn(
                                    "{} goes on without an extension: with {} {}",
                                    published.name(),
                                    best.id(),
                                    failure.reason());
                        }
                    });
        }
    }

    private boolean findProvider(PublishedDevice published) {
        StringJoiner failures = new StringJoiner("; ");
        try {
            for (Candidate candidate : Swap.match(published.device, catalog.candidates(published.candidate()))) {
                try {
                    move(published, List.of(candidate));
                    return true;
                } catch (VerbsException failure) {
                    failures.add("with " + candidate.id() + " " + failure.reason());
                }
            }
        } catch (VerbsException noMatch) {
            failures.add(noMatch.reason());
        }
        published.onSearchFailed(failures.toString());
        return false;
    }

    @Override
    public void close() {
        devices.values().forEach(published -> published.remove("verbs-core was stopped"));
        devices.clear();
        swapThread.close();
        serviceThread.close();
    }
}

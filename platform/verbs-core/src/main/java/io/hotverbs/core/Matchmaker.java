package io.hotverbs.core;

import io.hotverbs.core.driver.DeviceStatus;
import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.core.handover.Deadline;
import io.hotverbs.core.handover.Deadlines;
import io.hotverbs.core.jars.JarSource;
import io.hotverbs.core.swap.Candidate;
import io.hotverbs.core.swap.Catalog;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.spi.Card;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each card paired with a provider as both come and go. */
final class Matchmaker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Matchmaker.class);

    final Set<JarSource> jarSources = ConcurrentHashMap.newKeySet();
    final Monitoring monitoring;
    private volatile Duration parkTimeout = Duration.ZERO;
    private volatile Duration longestPoll = Duration.ZERO;

    private final BundleContext context;
    private final Mover mover;
    private final Catalog catalog;
    private final Recovery recovery;
    private final Rollout rollout;
    private final Watchdog watchdog;
    private final Map<String, PublishedDevice> devices = new ConcurrentSkipListMap<>();

    Matchmaker(BundleContext context, Mover mover) {
        this.context = context;
        this.mover = mover;
        this.catalog = mover.catalog;
        monitoring = new Monitoring(devices, mover.pins);
        recovery = new Recovery(mover, this);
        rollout = new Rollout(
                devices(), (published, id) -> offer(published, id, Candidate::isNewerThan), mover.swapThread);
        watchdog = new Watchdog(devices(), recovery);
    }

    /** Returns a live view, in the order of their names. */
    Collection<PublishedDevice> devices() {
        return Collections.unmodifiableCollection(devices.values());
    }

    PublishedDevice find(String name) {
        PublishedDevice published = devices.get(name);
        if (published == null) {
            throw new VerbsException(Errno.ENODEV, "no device is named '" + name + "'; there are " + devices.keySet());
        }
        return published;
    }

    void apply(Timeouts timeouts) {
        parkTimeout = timeouts.park();
        longestPoll = timeouts.poll();
        devices.values().forEach(published -> published.device.setLongestPoll(timeouts.poll()));
        watchdog.hangTimeout = timeouts.hang();
        mover.probationTime = timeouts.probation();
        mover.deadlines = new Deadlines(new Deadline(timeouts.step()), new Deadline(timeouts.cut()));
    }

    void addCard(Card card) {
        var published = new PublishedDevice(context, card, mover.serviceThread::later);
        published.device.handover().onEmptied(this::findProvidersLater);
        recovery.standBy(published);
        // It is listed only after this first search, so that the swap thread cannot run a second at the same time.
        if (!devices.containsKey(card.name())) {
            findProvider(published);
        }
        if (devices.putIfAbsent(card.name(), published) == null) {
            monitoring.onAdded(published);
            published.device.setLongestPoll(longestPoll);
            // A provider or extension may have come or gone meanwhile.
            DriverSource source = published.device.status().source();
            parkIfWithdrawn(published);
            findProvidersLater();
            mover.swapThread.later(() -> catalog.extensions().forEach(addon -> offerExtension(published, addon.id())));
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
            boolean wasInUse = published.device.isInUse();
            // It stays listed meanwhile, so that the watchdog can free a gate in which a thread hangs.
            published.remove("its card was removed");
            monitoring.remove(published, wasInUse);
        }
    }

    /** Has {@code addition} put a provider or extension into the catalog, and return its id. */
    void add(ServiceReference<?> reference, Supplier<String> addition) {
        try {
            String id = addition.get();
            long bundleId = reference.getBundle().getBundleId();
            findProvidersLater();
            mover.swapThread.later(() -> devices.values().forEach(published -> {
                if (published.lineage.homes.remove(bundleId)) {
                    offer(published, id, (_, _) -> true);
                }
                offerExtension(published, id);
            }));
        } catch (VerbsException unreadable) {
            LOG.error(
                    "The service of {} is ignored: {}",
                    PlainText.of(reference.getBundle()),
                    PlainText.of(unreadable.reason()));
        }
    }

    /** The bundle's classes may stop loading once this returns, so its devices are parked here and now. */
    void remove(ServiceReference<?> reference) {
        catalog.remove(reference);
        devices.values().forEach(this::parkIfWithdrawn);
        findProvidersLater();
    }

    void onJarsChanged() {
        List<String> arrivals = catalog.setJars(
                jarSources.stream().flatMap(source -> source.jars().stream()).toList());
        mover.swapThread.later(() -> tryJars(arrivals));
    }

    /** Tries every jar that is not installed, and goes on with those that are held at their first device. */
    void tryAllJars() {
        tryJars(Stream.concat(catalog.jarIds().stream(), rollout.takeHeld().stream())
                .toList());
    }

    /** Gives these jars a chance on every device, however they have fared before. */
    private void tryJars(List<String> ids) {
        devices.values()
                .forEach(published -> published
                        .lineage
                        .failures
                        .keySet()
                        .removeIf(failed -> ids.stream().anyMatch(failed::contains)));
        findProviders();
        ids.forEach(id -> rollout.begin(id, mover.probationTime.isPositive()));
    }

    /** Under the gate, so that a swap which is just ending is either seen here, or sees the withdrawal itself. */
    private void parkIfWithdrawn(PublishedDevice published) {
        if (published.device.handover().settledSource() instanceof Candidate source && source.isWithdrawn()) {
            park(published, source);
        }
    }

    private void park(PublishedDevice published, Candidate source) {
        if (published.device.handover().park(source, mover.deadlines.step())) {
            if (published.lineage.homes.isEmpty()) {
                published.lineage.homes.addAll(source.bundleIds());
            }
            awaitProvider(published);
        }
    }

    /** Loses a parked device unless it gets a provider in time. */
    void awaitProvider(PublishedDevice published) {
        Duration timeout = parkTimeout;
        DeviceStatus parked = published.device.status();
        if (parked.state() == DeviceState.PARKED) {
            LOG.info("{} is parked: {}", published.name(), PlainText.of(String.valueOf(parked.reason())));
            String reason = parked.reason() + ", and none took over within " + timeout.toMillis() + " ms";
            mover.swapThread.after(timeout, () -> published.device.handover().giveUp(parked, reason));
        }
    }

    void findProvidersLater() {
        mover.swapThread.later(this::findProviders);
    }

    void findProviders() {
        for (PublishedDevice published : devices.values()) {
            if (!isStopping() && published.needsProvider() && findProvider(published)) {
                mover.serviceThread.later(published::onProviderFound);
            }
        }
    }

    private boolean isStopping() {
        return context.getBundle(Constants.SYSTEM_BUNDLE_ID).getState() == Bundle.STOPPING;
    }

    /** A jar that has failed is not installed again, since its going would start the next search. */
    private boolean findProvider(PublishedDevice published) {
        Candidate last = published.candidate();
        Mover.Wish wish = mover.wish(
                published, last == null ? SwapRecord.Cause.FIRST_MATCH : SwapRecord.Cause.RESUME, "the best match");
        Map<String, String> failures = published.lineage.failures;
        try {
            Map<Boolean, List<Candidate>> matching = wish.demands().select(catalog.candidates(last)).stream()
                    .collect(Collectors.partitioningBy(
                            candidate -> candidate.needsInstalling() && failures.containsKey(candidate.id())));
            List<Candidate> untried = matching.getOrDefault(false, List.of());
            if (!untried.isEmpty()) {
                mover.move(wish, swap -> swap.toBest(untried));
            }
            return !untried.isEmpty();
        } catch (VerbsException failure) {
            published.onSearchFailed(failure.reason());
            return false;
        }
    }

    /** An extension only adds to what its provider does, so a device that has none takes one as soon as it is installed. */
    private void offerExtension(PublishedDevice published, String id) {
        offer(
                published,
                id,
                (offered, current) -> current.extension() == null
                        && !rollout.isUnderWay(id)
                        && !offered.needsInstalling()
                        && offered.provider().equals(current.provider()));
    }

    /** Moves an active device to the provider or extension with this id, if that matches and is wanted. Returns whether it did. */
    private boolean offer(PublishedDevice published, String id, BiPredicate<Candidate, Candidate> isWanted) {
        if (isStopping() || !(published.device.status().source() instanceof Candidate current) || current.has(id)) {
            return false;
        }
        Mover.Wish wish = mover.wish(published, SwapRecord.Cause.ARRIVAL, id);
        Optional<Candidate> wanted = catalog.candidates(current).stream()
                .filter(offered -> offered.has(id) && wish.demands().areMetBy(offered))
                .findFirst()
                .filter(offered -> isWanted.test(offered, current));
        try {
            wanted.ifPresent(offered -> mover.move(wish, swap -> swap.toNamed(List.of(offered))));
            return wanted.isPresent();
        } catch (VerbsException _) {
            // It is logged and in the history, and the device goes on as it was.
            return false;
        }
    }

    @Override
    public void close() {
        devices.values().forEach(published -> published.remove("verbs-core was stopped"));
        watchdog.close();
        devices.clear();
    }
}

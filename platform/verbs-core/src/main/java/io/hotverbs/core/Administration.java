package io.hotverbs.core;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.history.SwapListener;
import io.hotverbs.core.jars.JarSource;
import io.hotverbs.core.monitor.Staging;
import io.hotverbs.core.swap.Addon;
import io.hotverbs.core.swap.Candidate;
import io.hotverbs.core.swap.Catalog;
import io.hotverbs.core.swap.Demands;
import io.hotverbs.core.swap.Offer;
import io.hotverbs.core.swap.ProviderManifest;
import io.hotverbs.core.swap.Verdicts;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.MatchReport;
import io.hotverbs.verbs.admin.ProviderInfo;
import io.hotverbs.verbs.admin.QuarantineInfo;
import io.hotverbs.verbs.admin.QueuePairInfo;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.admin.SwapMode;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.admin.SwapReport;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;

/** The operator's service. Each swap that is asked for here waits for its turn on the swap thread. */
final class Administration implements DeviceAdmin, Staging {
    private final Matchmaker matchmaker;
    private final Mover mover;
    private final Catalog catalog;

    /** What each device is being swapped to, by its name. */
    private final Map<String, String> underWay = new ConcurrentHashMap<>();

    Administration(Matchmaker matchmaker, Mover mover) {
        this.matchmaker = matchmaker;
        this.mover = mover;
        this.catalog = mover.catalog;
    }

    @Override
    public List<DeviceInfo> devices() {
        return matchmaker.devices().stream()
                .map(published -> published.info(mover.pins.get(published.name())))
                .toList();
    }

    @Override
    public List<ProviderInfo> providers() {
        return Stream.concat(
                        catalog.providers().reversed().stream().map(this::describe),
                        catalog.extensions().reversed().stream().map(this::describe))
                .filter(provider -> provider.bundleId() != Offer.NOT_INSTALLED)
                .sorted(Comparator.comparing(ProviderInfo::name))
                .toList();
    }

    private ProviderInfo describe(Candidate candidate) {
        ProviderManifest manifest = candidate.manifest();
        long bundleId = candidate.provider().bundleId();
        return new ProviderInfo(
                manifest.name(),
                manifest.version().toString(),
                bundleId,
                manifest.pciIds(),
                manifest.firmware().toString(),
                devicesOn(bundleId),
                null);
    }

    private ProviderInfo describe(Addon extension) {
        long bundleId = extension.offer().bundleId();
        return new ProviderInfo(
                extension.name(),
                extension.version().toString(),
                bundleId,
                List.of(),
                Version.emptyVersion.toString(),
                devicesOn(bundleId),
                extension.provider());
    }

    private List<String> devicesOn(long bundleId) {
        return matchmaker.devices().stream()
                .filter(published ->
                        published.device.status().source() instanceof Candidate current && current.hasBundle(bundleId))
                .map(PublishedDevice::name)
                .toList();
    }

    @Override
    public MatchReport match(String device) {
        PublishedDevice published = matchmaker.find(device);
        Demands demands = mover.demandsOf(published);
        CardIdentity card = demands.card();
        Candidate current = published.device.status().source() instanceof Candidate source ? source : null;
        return new MatchReport(
                device,
                card.pciId(),
                card.firmware(),
                card.flags().stream().sorted().toList(),
                demands.format(),
                mover.pins.get(device),
                Verdicts.of(catalog, demands, current, published.lineage.failures),
                problems());
    }

    @Override
    public List<String> problems() {
        return Stream.concat(
                        matchmaker.jarSources.stream().flatMap(source -> source.problems().stream()),
                        catalog.problems().stream())
                .toList();
    }

    @Override
    public List<QueuePairInfo> queuePairs(String device) {
        return matchmaker.find(device).device.queuePairs();
    }

    @Override
    public List<RingView> rings(String device, int queuePair) {
        return matchmaker.find(device).device.rings(queuePair);
    }

    @Override
    public void resetLink(String device) {
        matchmaker.find(device).device.resetLink();
    }

    @Override
    public List<SwapRecord> history() {
        return mover.history.records();
    }

    @Override
    public List<QuarantineInfo> quarantine() {
        return mover.quarantine.all();
    }

    @Override
    public void quarantine(String provider, String reason) {
        mover.quarantine.add(provider, reason);
    }

    @Override
    public void awaitSwaps() {
        mover.swapThread.call(() -> true);
    }

    @Override
    public List<QuarantineInfo> liftQuarantine(String provider) {
        List<QuarantineInfo> meant = quarantine().stream()
                .filter(entry -> Catalog.means(provider, entry.provider().split(":", 2)[0], entry.provider()))
                .toList();
        if (meant.isEmpty()) {
            throw new VerbsException(
                    Errno.ENOENT,
                    "'" + provider + "' is not in quarantine; there are "
                            + quarantine().stream()
                                    .map(QuarantineInfo::provider)
                                    .toList());
        }
        meant.forEach(entry -> mover.quarantine.lift(entry.provider()));
        return mover.swapThread.call(() -> {
            matchmaker.findProviders();
            return meant;
        });
    }

    @Override
    public Optional<Duration> probation(String device) {
        return Optional.ofNullable(matchmaker.find(device).probation)
                .map(probation -> Collections.max(List.of(probation.left(), Duration.ZERO)));
    }

    @Override
    public void awaitProbation(String device) {
        PublishedDevice published = matchmaker.find(device);
        Probation.End end = endOfProbation(published);
        if (end != Probation.End.PASSED) {
            String why = switch (end) {
                case IN_DOUBT -> "queue pairs have failed meanwhile";
                case CARD_REMOVED -> "the card was removed";
                default -> whyItLeft(published);
            };
            throw new VerbsException(
                    Errno.EIO, "the new provider of " + device + " has not passed its probation: " + why);
        }
    }

    /** It also waits until an arrived jar that has passed has gone on to the other devices. */
    private Probation.End endOfProbation(PublishedDevice published) {
        try {
            Probation.End end = published.awaitProbation();
            awaitSwaps();
            return end;
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new VerbsException(
                    Errno.EINTR, "interrupted while waiting for a probation, which goes on", interrupt);
        }
    }

    private String whyItLeft(PublishedDevice published) {
        return history().reversed().stream()
                .filter(swap -> swap.device().equals(published.name()) && swap.cause() != SwapRecord.Cause.RECOVERY)
                .filter(swap -> swap.failure() == null || swap.cause() == SwapRecord.Cause.FAULT)
                .findFirst()
                .filter(swap -> swap.cause() == SwapRecord.Cause.FAULT)
                .map(SwapRecord::failure)
                .orElse("the device has left it");
    }

    @Override
    public SwapReport swap(String device, String provider, SwapMode mode) {
        return run(device, provider, published -> {
            var wish = new Mover.Wish(published, SwapRecord.Cause.REQUEST, provider, mover.demandsOf(published), mode);
            return mover.move(wish, swap -> swap.toNamed(catalog.named(provider, published.candidate())));
        });
    }

    @Override
    public SwapReport swap(String device, Path jar, SwapMode mode) {
        String wanted = jar.toString();
        return run(device, wanted, published -> {
            var wish = new Mover.Wish(published, SwapRecord.Cause.REQUEST, wanted, mover.demandsOf(published), mode);
            return mover.move(wish, swap -> swap.toJar(jar, published.candidate()));
        });
    }

    @Override
    public SwapReport rollBack(String device) {
        return run(device, "its previous provider", published -> {
            List<Candidate> available = catalog.byVersion(null);
            List<String> earlier = published.lineage.earlier();
            Candidate previous = earlier.stream()
                    .flatMap(id -> available.stream()
                            .filter(candidate -> candidate.id().equals(id)))
                    .findFirst()
                    .orElseThrow(() -> new VerbsException(
                            Errno.ENOENT,
                            earlier.isEmpty()
                                    ? "it has had no earlier provider"
                                    : "its previous provider " + earlier.getFirst() + " is no longer active"));
            Mover.Wish wish = mover.wish(published, SwapRecord.Cause.ROLLBACK, previous.id());
            return mover.move(wish, swap -> swap.toNamed(List.of(previous)));
        });
    }

    /** The card is flashed last, when its new provider has taken over, so a refusal changes nothing. */
    @Override
    public SwapReport flash(String device, String firmware, SwapMode mode) {
        return run(device, "firmware " + firmware, published -> {
            Card card = published.device.card();
            if (!card.canBeFlashed()) {
                throw new VerbsException(
                        Errno.EOPNOTSUPP,
                        "its firmware cannot be changed from here; flash it with its maker's tool, and then rescan");
            }
            Demands now = mover.demandsOf(published);
            CardIdentity flashed = now.card().withFirmware(firmware);
            SwapReport report = toBest(published, now.withCard(flashed), mode);
            if (mode == SwapMode.FOR_REAL) {
                card.flash(flashed.firmware());
            }
            return report;
        });
    }

    private SwapReport toBest(PublishedDevice published, Demands demands, SwapMode mode) {
        String wanted = "the best for firmware " + demands.card().firmware();
        var wish = new Mover.Wish(published, SwapRecord.Cause.FIRMWARE, wanted, demands, mode);
        return mover.move(wish, swap -> swap.toBest(catalog.byVersion(published.candidate())));
    }

    @Override
    public String pin(String device, @Nullable String provider) {
        return run(device, "its pin", published -> {
            Demands now = mover.demandsOf(published);
            var wish = new Mover.Wish(
                    published, SwapRecord.Cause.PIN, String.valueOf(provider), now.withoutPin(), SwapMode.FOR_REAL);
            Candidate current = published.candidate();
            if (provider == null && current == null) {
                throw new VerbsException(Errno.ENOENT, "it has no provider, so name the one to pin it to");
            }
            String pinned = provider == null
                    ? requireNonNull(current).id()
                    : mover.move(wish, swap -> swap.toNamed(catalog.named(provider, current)))
                            .to();
            String[] parts = pinned.split("\\+", 2);
            boolean namesExtension = provider != null
                    && parts.length == 2
                    && provider.toLowerCase(Locale.ROOT).contains(parts[1].split(":", 2)[0].toLowerCase(Locale.ROOT));
            String pin = namesExtension ? pinned : parts[0];
            mover.pins.set(device, pin);
            return pin;
        });
    }

    @Override
    public void unpin(String device) {
        if (mover.pins.get(device) == null) {
            matchmaker.find(device);
        }
        mover.swapThread.call(() -> {
            mover.pins.set(device, null);
            matchmaker.findProviders();
            return true;
        });
    }

    @Override
    public List<SwapRecord> rescan() {
        List<SwapRecord> swaps = new CopyOnWriteArrayList<>();
        SwapListener collector = swaps::add;
        mover.history.listeners.add(collector);
        try {
            matchmaker.monitoring.forgetDeparted();
            matchmaker.jarSources.forEach(JarSource::refresh);
            mover.swapThread.call(() -> {
                matchmaker.tryAllJars();
                matchmaker.devices().forEach(this::matchIfFlashed);
                return true;
            });
        } finally {
            mover.history.listeners.remove(collector);
        }
        return List.copyOf(swaps);
    }

    private void matchIfFlashed(PublishedDevice published) {
        Demands demands = mover.demandsOf(published);
        if (published.device.status().state() == DeviceState.ACTIVE
                && !demands.card().equals(published.lineage.matchedAs)) {
            try {
                toBest(published, demands, SwapMode.FOR_REAL);
            } catch (VerbsException _) {
                // The caller gets it as a record, and the other devices are still to be looked at.
            }
        }
    }

    /** Runs a request on the swap thread, unless another for the same device is under way. */
    private <T> T run(String device, String wanted, Function<PublishedDevice, T> request) {
        PublishedDevice published = matchmaker.find(device);
        String other = underWay.putIfAbsent(device, wanted);
        if (other != null) {
            throw new VerbsException(
                    Errno.EBUSY, device + " was not swapped: its swap to " + other + " is still under way");
        }
        return mover.swapThread.call(() -> {
            try {
                return request.apply(published);
            } catch (VerbsException failure) {
                throw new VerbsException(failure.errno(), device + " was not swapped: " + failure.reason(), failure);
            } finally {
                underWay.remove(device);
                if (published.device.status().source() != null) {
                    mover.serviceThread.later(published::onProviderFound);
                }
            }
        });
    }
}

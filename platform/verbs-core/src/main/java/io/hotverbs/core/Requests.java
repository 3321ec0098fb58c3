package io.hotverbs.core;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.history.SwapListener;
import io.hotverbs.core.jars.JarSource;
import io.hotverbs.core.swap.Candidate;
import io.hotverbs.core.swap.Catalog;
import io.hotverbs.core.swap.Demands;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.SwapMode;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.admin.SwapReport;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The swaps that an operator asks for. Each waits for its turn on the swap thread. */
final class Requests {
    private final Matchmaker matchmaker;
    private final Mover mover;
    private final Catalog catalog;

    /** What each device is being swapped to, by its name. */
    private final Map<String, String> underWay = new ConcurrentHashMap<>();

    Requests(Matchmaker matchmaker, Mover mover) {
        this.matchmaker = matchmaker;
        this.mover = mover;
        this.catalog = mover.catalog;
    }

    SwapReport swap(String device, String provider, SwapMode mode) {
        return run(
                device,
                provider,
                published -> mover.move(
                        published,
                        new Mover.Wish(SwapRecord.Cause.REQUEST, provider, mover.demandsOf(published), mode),
                        swap -> swap.toNamed(catalog.named(provider, published.candidate()))));
    }

    SwapReport swap(String device, Path jar, SwapMode mode) {
        return run(
                device,
                jar.toString(),
                published -> mover.move(
                        published,
                        new Mover.Wish(SwapRecord.Cause.REQUEST, jar.toString(), mover.demandsOf(published), mode),
                        swap -> swap.toJar(jar, published.candidate())));
    }

    SwapReport rollBack(String device) {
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
            return mover.move(
                    published,
                    mover.wish(published, SwapRecord.Cause.ROLLBACK, previous.id()),
                    swap -> swap.toNamed(List.of(previous)));
        });
    }

    /** The card is flashed last, when its new provider has taken over, so a refusal changes nothing. */
    SwapReport flash(String device, String firmware, SwapMode mode) {
        return run(device, "firmware " + firmware, published -> {
            Card card = published.device.card();
            if (!card.canBeFlashed()) {
                throw new VerbsException(
                        Errno.EOPNOTSUPP,
                        "its firmware cannot be changed from here; flash it with its maker's tool, and then rescan");
            }
            Demands now = mover.demandsOf(published);
            CardIdentity flashed = now.card().withFirmware(firmware);
            SwapReport report = toBest(published, new Demands(flashed, now.writer(), now.pin()), mode);
            if (mode == SwapMode.FOR_REAL) {
                card.flash(flashed.firmware());
            }
            return report;
        });
    }

    private SwapReport toBest(PublishedDevice published, Demands demands, SwapMode mode) {
        var wish = new Mover.Wish(
                SwapRecord.Cause.FIRMWARE,
                "the best for firmware " + demands.card().firmware(),
                demands,
                mode);
        return mover.move(published, wish, swap -> swap.toBest(catalog.byVersion(published.candidate())));
    }

    String pin(String device, @Nullable String provider) {
        return run(device, "its pin", published -> {
            Demands now = mover.demandsOf(published);
            var wish =
                    new Mover.Wish(SwapRecord.Cause.PIN, String.valueOf(provider), now.withoutPin(), SwapMode.FOR_REAL);
            Candidate current = published.candidate();
            if (provider == null && current == null) {
                throw new VerbsException(Errno.ENOENT, "it has no provider, so name the one to pin it to");
            }
            String pinned = provider == null
                    ? requireNonNull(current).id()
                    : mover.move(published, wish, swap -> swap.toNamed(catalog.named(provider, current)))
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

    void unpin(String device) {
        if (mover.pins.of(device) == null) {
            matchmaker.find(device);
        }
        mover.swapThread.call(() -> {
            mover.pins.set(device, null);
            matchmaker.findProviders();
            return true;
        });
    }

    List<SwapRecord> rescan() {
        List<SwapRecord> swaps = new CopyOnWriteArrayList<>();
        SwapListener collector = swaps::add;
        mover.history.listeners.add(collector);
        try {
            matchmaker.jarSources.forEach(JarSource::refresh);
            mover.swapThread.call(() -> {
                matchmaker.tryJars(catalog.jarIds());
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

package io.hotverbs.core;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.handover.Deadlines;
import io.hotverbs.core.history.History;
import io.hotverbs.core.history.Quarantine;
import io.hotverbs.core.history.StoredProperties;
import io.hotverbs.core.swap.Candidate;
import io.hotverbs.core.swap.Catalog;
import io.hotverbs.core.swap.Demands;
import io.hotverbs.core.swap.Swap;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.QuarantineInfo;
import io.hotverbs.verbs.admin.SwapMode;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.admin.SwapReport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes swaps, whoever wants them, and records how they end. */
final class Mover {
    final Catalog catalog;

    /** Which candidate each pinned device must have, by the device's name. */
    final StoredProperties pins;

    final Quarantine quarantine;
    final History history;

    /** Swaps run here, so that they never overlap and a stopping bundle never has to wait for one. */
    final TaskThread swapThread = new TaskThread("hotverbs-swap");

    /** Consumers are activated by a registration, and may then wait for a swap. So registering is not left to that thread. */
    final TaskThread serviceThread = new TaskThread("hotverbs-services");

    volatile Deadlines deadlines = Deadlines.NONE;
    volatile Duration probationTime = Duration.ZERO;

    /** A swap that somebody wants. {@code wanted} says in words to what, for the history. */
    record Wish(PublishedDevice published, SwapRecord.Cause cause, String wanted, Demands demands, SwapMode mode) {}

    /** {@code folder} has what must outlast this run. */
    Mover(Catalog catalog, Path folder) throws IOException {
        this.catalog = catalog;
        pins = new StoredProperties(folder.resolve("pins.properties"));
        quarantine = new Quarantine(folder.resolve("quarantine.properties"));
        history = new History(folder.resolve("swaps.log"));
    }

    /** A device may keep what it has, though that is in quarantine for the sake of another. */
    Demands demandsOf(PublishedDevice published) {
        String pin = pins.get(published.name());
        Candidate last = published.candidate();
        boolean mayKeep = !published.lineage.isGivenUp();
        return new Demands(
                published.device.card().identity(),
                last,
                published.device.handover().isIdle(),
                pin == null ? null : catalog.updated(pin),
                id -> mayKeep && last != null && last.has(id)
                        ? Optional.empty()
                        : quarantine.find(id).map(QuarantineInfo::reason));
    }

    Wish wish(PublishedDevice published, SwapRecord.Cause cause, String wanted) {
        return new Wish(published, cause, wanted, demandsOf(published), SwapMode.FOR_REAL);
    }

    SwapReport move(Wish wish, Function<Swap, SwapReport> how) {
        PublishedDevice published = wish.published();
        Candidate before = published.candidate();
        String from = before == null ? null : before.id();
        var swap = new Swap(
                published.device,
                wish.demands(),
                wish.mode(),
                catalog,
                deadlines,
                published.lineage.failures,
                (done, report) -> {
                    done.passedOver.forEach((id, why) -> record(wish, from, id, Duration.ZERO, why));
                    onMoved(wish, before, report);
                    record(wish, from, report.to(), report.pause(), null);
                });
        try {
            return how.apply(swap);
        } catch (VerbsException failure) {
            if (wish.mode() == SwapMode.FOR_REAL) {
                record(wish, from, wish.wanted(), Duration.ZERO, failure.reason());
            }
            throw failure;
        }
    }

    void record(Wish wish, @Nullable String from, String to, Duration pause, @Nullable String failure) {
        var swap = new SwapRecord(Instant.now(), wish.published().name(), wish.cause(), from, to, pause, failure);
        wish.published().swaps.updateAndGet(totals -> totals.plus(swap));
        history.add(swap);
    }

    private void onMoved(Wish wish, @Nullable Candidate before, SwapReport report) {
        PublishedDevice published = wish.published();
        Candidate now = requireNonNull(published.candidate());
        published.lineage.onMoved(wish.cause(), report.to(), wish.demands().card());
        boolean goesBack = wish.cause() == SwapRecord.Cause.ROLLBACK || wish.cause() == SwapRecord.Cause.RECOVERY;
        if (before != null && !before.id().equals(now.id())) {
            if (wish.cause() == SwapRecord.Cause.ROLLBACK) {
                quarantine.onRollback(published.name(), before.partsNotIn(now), now.partsNotIn(before));
            }
            published.onNewProvider(now, goesBack ? Duration.ZERO : probationTime, report.queuePairs());
        }
        if (!goesBack) {
            published.forgetEndedProbation();
        }
    }

    void close() {
        swapThread.close();
        serviceThread.close();
    }
}

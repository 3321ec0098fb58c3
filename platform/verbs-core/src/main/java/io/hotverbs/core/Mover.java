package io.hotverbs.core;

import io.hotverbs.core.handover.Deadlines;
import io.hotverbs.core.history.History;
import io.hotverbs.core.swap.Candidate;
import io.hotverbs.core.swap.Catalog;
import io.hotverbs.core.swap.Demands;
import io.hotverbs.core.swap.Swap;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.SwapMode;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.admin.SwapReport;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes swaps, whoever wants them, and records how they end. */
final class Mover {
    final Catalog catalog;
    final Pins pins;
    final History history = new History();

    /** Swaps run here, so that they never overlap and a stopping bundle never has to wait for one. */
    final TaskThread swapThread = new TaskThread("hotverbs-swap");

    /** Consumers are activated by a registration, and may then wait for a swap. So registering is not left to that thread. */
    final TaskThread serviceThread = new TaskThread("hotverbs-services");

    volatile Deadlines deadlines = Deadlines.NONE;

    /** A swap that somebody wants. {@code wanted} says in words to what, for the history. */
    record Wish(PublishedDevice published, SwapRecord.Cause cause, String wanted, Demands demands, SwapMode mode) {
        SwapRecord outcome(@Nullable String from, String to, Duration pause, @Nullable String failure) {
            return new SwapRecord(Instant.now(), published.name(), cause, from, to, pause, failure);
        }
    }

    Mover(Catalog catalog, Pins pins) {
        this.catalog = catalog;
        this.pins = pins;
    }

    Demands demandsOf(PublishedDevice published) {
        String pin = pins.of(published.name());
        return new Demands(
                published.device.card().identity(), published.candidate(), pin == null ? null : catalog.updated(pin));
    }

    Wish wish(PublishedDevice published, SwapRecord.Cause cause, String wanted) {
        return new Wish(published, cause, wanted, demandsOf(published), SwapMode.FOR_REAL);
    }

    SwapReport move(Wish wish, Function<Swap, SwapReport> how) {
        PublishedDevice published = wish.published();
        var swap =
                new Swap(published.device, wish.demands(), wish.mode(), catalog, deadlines, published.lineage.failures);
        if (wish.mode() == SwapMode.DRY_RUN) {
            return how.apply(swap);
        }
        Candidate before = published.candidate();
        String from = before == null ? null : before.id();
        try {
            SwapReport report = how.apply(swap);
            swap.passedOver.forEach((id, why) -> history.add(wish.outcome(from, id, Duration.ZERO, why)));
            published.lineage.onMoved(wish.cause(), report.to(), wish.demands().card());
            history.add(wish.outcome(from, report.to(), report.pause(), null));
            return report;
        } catch (VerbsException failure) {
            history.add(wish.outcome(from, wish.wanted(), Duration.ZERO, failure.reason()));
            throw failure;
        }
    }

    void close() {
        swapThread.close();
        serviceThread.close();
    }
}

package io.hotverbs.conformance;

import static java.util.Objects.requireNonNull;

import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.conformance.rig.Spare;
import io.hotverbs.conformance.rules.Rulebook;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.VerbsException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules of verbs, as checks on one device. It is immutable.
 *
 * {@snippet :
 * Report report = ConformanceKit.on(device).run();
 * }
 *
 * <p>The device must reach its own address without losing packets, and must make progress while nobody polls. Each check
 * works in contexts of its own and closes them. Others may use the device meanwhile, but see {@link #withOperator}.
 */
public final class ConformanceKit {
    private final Device device;
    private final @Nullable Runnable swap;
    private final @Nullable Operator operator;

    private ConformanceKit(Device device, @Nullable Runnable swap, @Nullable Operator operator) {
        this.device = device;
        this.swap = swap;
        this.operator = operator;
    }

    /** Returns a kit that checks {@code device}, without swaps and without an operator. */
    public static ConformanceKit on(Device device) {
        return new ConformanceKit(requireNonNull(device, "device"), null, null);
    }

    /**
     * Returns a kit that runs {@code swap} before every call on the device and on what is made through it. Swaps run
     * one at a time, on any thread, and one that throws fails the check. Rule 6 swaps only at intervals.
     */
    public ConformanceKit withSwaps(Runnable swap) {
        return new ConformanceKit(device, requireNonNull(swap, "swap"), operator);
    }

    /**
     * Returns a kit that can ask for spare cards. Without an operator, rules 1, 126, 127 and 136 are
     * {@linkplain Outcome#NOT_RUN not run}, and rule 6 uses up the objects of the device itself, so that for a moment
     * its other users can create none.
     */
    public ConformanceKit withOperator(Operator operator) {
        return new ConformanceKit(device, swap, requireNonNull(operator, "operator"));
    }

    /** Returns one check for each rule, by number. None has run yet. */
    public Stream<Check> checks() {
        Spare.Source spares = operator == null ? null : sparesOf(operator);
        return Rulebook.entries().stream().map(entry -> new Check(entry, () -> new Rig(device, swap, spares)));
    }

    private Spare.Source sparesOf(Operator source) {
        return new Spare.Source(() -> adapt(source.plugSpare()), source::deviceNames);
    }

    private Spare adapt(SpareCard card) {
        return new Spare(card::device, swap == null ? null : card::swap, card::setLinkUp, card::unplug);
    }

    /**
     * Runs every check, one after the other.
     *
     * @throws VerbsException {@code EINTR} if the thread is interrupted
     */
    public Report run() {
        return new Report(checks().map(Check::run).toList());
    }
}

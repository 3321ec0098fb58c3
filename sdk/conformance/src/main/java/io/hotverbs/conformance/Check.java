package io.hotverbs.conformance;

import static io.hotverbs.verbs.Errno.EINTR;

import io.hotverbs.conformance.rig.NotChecked;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.conformance.rig.Violation;
import io.hotverbs.conformance.rules.Rulebook;
import io.hotverbs.verbs.VerbsException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rule, ready to be tried on one device. It may be run any number of times. */
public final class Check {
    private final Rulebook.Entry entry;
    private final Supplier<Rig> rigs;

    Check(Rulebook.Entry entry, Supplier<Rig> rigs) {
        this.entry = entry;
        this.rigs = rigs;
    }

    /** Returns the rule's number, which never changes. */
    public int rule() {
        return entry.number();
    }

    /** Returns what the rule says, in one line. */
    public String title() {
        return entry.title();
    }

    /**
     * Tries the rule. What the device throws, or does not deliver within 10 s, is a failure in the result. A verb that never returns is not broken off.
     *
     * @throws VerbsException {@code EINTR} if the thread is interrupted
     */
    public Result run() {
        Result result = attempt();
        if (Thread.currentThread().isInterrupted()) {
            throw new VerbsException(EINTR, "interrupted in rule " + rule());
        }
        return result;
    }

    private Result attempt() {
        try (Rig rig = rigs.get()) {
            entry.check().accept(rig);
            return result(Outcome.PASSED, null);
        } catch (NotChecked excuse) {
            return result(Outcome.valueOf(excuse.why().name()), excuse.getMessage());
        } catch (RuntimeException failure) {
            return result(Outcome.FAILED, Violation.describe(failure) + Rulebook.placeOf(failure));
        }
    }

    private Result result(Outcome outcome, @Nullable String reason) {
        return new Result(rule(), title(), outcome, reason);
    }

    /** Returns the number and the title, as a name for a test. */
    @Override
    public String toString() {
        return "Rule " + rule() + ": " + title();
    }
}

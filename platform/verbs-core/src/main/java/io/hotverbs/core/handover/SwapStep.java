package io.hotverbs.core.handover;

import static io.hotverbs.verbs.Errno.EIO;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.util.Locale;
import java.util.function.Supplier;

/** The steps at which a swap can fail. */
public enum SwapStep {
    MATCH,
    LOAD,
    REHEARSE,
    PREPARE,
    CUT;

    /** Runs the step. Whatever a provider throws comes out as a refusal that names the step. */
    public <T> T run(Supplier<T> step) {
        try {
            return step.get();
        } catch (VerbsException refusal) {
            throw new VerbsException(refusal.errno(), failedBecause(refusal.reason()), refusal);
        } catch (RuntimeException | Error failure) {
            throw new VerbsException(EIO, failedBecause(failure.toString()), failure);
        }
    }

    public VerbsException refusal(Errno errno, String reason) {
        return new VerbsException(errno, failedBecause(reason));
    }

    private String failedBecause(String reason) {
        return "the " + name().toLowerCase(Locale.ROOT) + " step failed: " + reason;
    }
}

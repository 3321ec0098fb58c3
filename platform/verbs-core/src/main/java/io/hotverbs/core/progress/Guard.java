package io.hotverbs.core.progress;

import java.util.function.Supplier;

/** One gate, or all of a device's. The data path locks and unlocks by itself, so that it allocates no lambda. */
public interface Guard {
    /** Closes it without letting a busy holder finish its turn. */
    void lockAtOnce();

    void unlock();

    default <T> T call(Supplier<T> action) {
        lockAtOnce();
        try {
            return action.get();
        } finally {
            unlock();
        }
    }

    default void run(Runnable action) {
        call(() -> {
            action.run();
            return true;
        });
    }
}

package io.hotverbs.core.device;

import io.hotverbs.verbs.VerbsException;
import java.util.List;
import java.util.function.Supplier;

/** A handle on something of the connection manager's, which lives in the card and so takes no part in a swap. */
abstract class ManagerHandle extends Handle {

    interface Wait<T> {
        T call() throws InterruptedException;
    }

    private final Runnable release;

    ManagerHandle(ContextHandle context, Runnable release) {
        super(context, List.of());
        this.release = release;
    }

    /** Owns what {@code wrap} makes, or releases what it was to wrap. */
    static <T extends ManagerHandle> T adopt(ContextHandle context, Supplier<T> wrap, Runnable release) {
        try {
            return context.create(wrap);
        } catch (VerbsException refusal) {
            release.run();
            throw refusal;
        }
    }

    /** The manager ends a wait when this is released, and cannot know why. */
    final <T> T waitFor(Wait<T> wait) throws InterruptedException {
        requireAlive();
        device.progress.relieveCaller();
        try {
            return wait.call();
        } finally {
            requireAlive();
        }
    }

    /** Losing the device closes the context too, and is the better reason. */
    private void requireAlive() {
        device.requireNotLost();
        requireUsable();
    }

    @Override
    final void onDeviceLost() {
        release.run();
    }

    @Override
    final void destroy() {
        release.run();
    }
}

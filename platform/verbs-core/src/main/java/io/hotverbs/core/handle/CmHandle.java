package io.hotverbs.core.handle;

import io.hotverbs.verbs.VerbsException;
import java.util.List;
import java.util.function.Supplier;

/** A listener or connection. The connection manager (CM) belongs to the card, so these take no part in a swap. */
abstract class CmHandle extends Handle {

    interface Wait<T> {
        T call() throws InterruptedException;
    }

    private final Runnable release;

    CmHandle(ContextHandle context, Runnable release) {
        super(context, List.of());
        this.release = release;
    }

    /** Owns what {@code wrap} makes, or releases what it was to wrap. */
    static <T extends CmHandle> T adopt(ContextHandle context, Supplier<T> wrap, Runnable release) {
        try {
            return context.create(wrap);
        } catch (VerbsException refusal) {
            release.run();
            throw refusal;
        }
    }

    /** Closing this handle or losing the device ends the manager's wait. The check afterwards tells the caller which it was. */
    final <T> T waitFor(Wait<T> wait) throws InterruptedException {
        requireAlive();
        device.shards.onCallerSleeps();
        try {
            return wait.call();
        } finally {
            requireAlive();
        }
    }

    /** Losing the device closes the context too, and is the better reason. */
    private void requireAlive() {
        slot.requireNotLost();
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

package io.hotverbs.hardware.ffi;

import java.util.concurrent.ThreadFactory;

/** This bundle's threads. They inherit nothing from their creator, which may be a provider. */
public final class Threads {
    private Threads() {}

    public static ThreadFactory named(String name) {
        return io.hotverbs.verbs.internal.Threads.named(name);
    }
}

package io.hotverbs.hardware.ffi;

import java.util.concurrent.ThreadFactory;

/** This bundle's threads. They inherit nothing from their creator, which may be a provider. */
public final class Threads {
    private Threads() {}

    public static ThreadFactory named(String name) {
        ThreadFactory plain = Thread.ofPlatform()
                .name(name)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .factory();
        return task -> {
            Thread made = plain.newThread(task);
            made.setContextClassLoader(null);
            return made;
        };
    }
}

package io.hotverbs.fabric.link;

import java.util.concurrent.ThreadFactory;

/** The fabric's threads. They inherit nothing from their creator, or they could keep its class loader alive. */
public final class Threads {

    private Threads() {}

    public static ThreadFactory named(String name) {
        return task -> {
            Thread thread = Thread.ofPlatform()
                    .name(name)
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .unstarted(task);
            thread.setContextClassLoader(null);
            return thread;
        };
    }

    /** An interrupt does not end the wait, and stays set. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}

package io.hotverbs.channel.internal;

import java.util.concurrent.Semaphore;

/** Makes threads that keep neither the JVM alive nor their creator's classes loaded. */
public final class Daemons {
    private static final Semaphore PLATFORM_THREADS_FOR_CROWDS = new Semaphore(32);

    private Daemons() {}

    public static Thread unstarted(String name, Runnable task) {
        return unstarted(Thread.ofPlatform().daemon(), name, task);
    }

    private static Thread unstarted(Thread.Builder kind, String name, Runnable task) {
        Thread thread = kind.name(name).inheritInheritableThreadLocals(false).unstarted(task);
        thread.setContextClassLoader(null);
        return thread;
    }

    /**
     * Starts a task of which there can be thousands at once, more than a process may have threads. The first few get platform
     * threads all the same, since a virtual one has to wait while the application keeps all carriers busy.
     */
    public static void startInCrowd(String name, Runnable task) {
        if (!PLATFORM_THREADS_FOR_CROWDS.tryAcquire()) {
            unstarted(Thread.ofVirtual(), name, task).start();
            return;
        }
        try {
            unstarted(name, () -> {
                        try {
                            task.run();
                        } finally {
                            PLATFORM_THREADS_FOR_CROWDS.release();
                        }
                    })
                    .start();
        } catch (OutOfMemoryError noThread) {
            PLATFORM_THREADS_FOR_CROWDS.release();
            throw noThread;
        }
    }
}

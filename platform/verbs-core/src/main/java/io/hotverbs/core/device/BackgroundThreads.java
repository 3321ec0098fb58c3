package io.hotverbs.core.device;

/** Makes the core's threads. They inherit nothing from their creator, or they could keep its class loader alive. */
public final class BackgroundThreads {
    private BackgroundThreads() {}

    public static Thread unstarted(String name, Runnable task) {
        Thread thread = Thread.ofPlatform()
                .name(name)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .unstarted(task);
        thread.setContextClassLoader(null);
        return thread;
    }
}

package io.hotverbs.channel;

/** Makes threads that keep neither the JVM alive nor their creator's classes loaded. */
final class Daemons {
    private Daemons() {}

    static Thread unstarted(String name, Runnable task) {
        Thread thread = Thread.ofPlatform()
                .name(name)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .unstarted(task);
        thread.setContextClassLoader(null);
        return thread;
    }
}

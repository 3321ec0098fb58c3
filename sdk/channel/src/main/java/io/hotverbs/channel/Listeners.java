package io.hotverbs.channel;

/** Calls a user's listener on a thread that is working for other channels too. */
final class Listeners {
    private Listeners() {}

    /** What it throws is reported as uncaught, and harms no channel. */
    static void run(Runnable listener) {
        try {
            listener.run();
        } catch (RuntimeException | Error failure) {
            Thread self = Thread.currentThread();
            self.getUncaughtExceptionHandler().uncaughtException(self, failure);
        }
    }
}

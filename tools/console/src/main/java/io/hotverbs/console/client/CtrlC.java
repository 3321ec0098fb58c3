package io.hotverbs.console.client;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Gives the client time to wind up after SIGINT or SIGTERM. The JVM then exits with the signal's status. */
final class CtrlC {
    private static final CountDownLatch DONE = new CountDownLatch(1);

    private CtrlC() {}

    static void handle(Runnable action, Duration patience) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (DONE.getCount() > 0) {
                action.run();
                try {
                    var _ = DONE.await(patience.toMillis(), TimeUnit.MILLISECONDS);
                } catch (InterruptedException _) {
                    Thread.currentThread().interrupt();
                }
            }
        }));
    }

    static void onDone() {
        DONE.countDown();
    }
}

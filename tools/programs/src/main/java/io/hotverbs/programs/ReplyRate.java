package io.hotverbs.programs;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** Counts the replies that a client's threads get. */
public final class ReplyRate {
    private static final Duration RUN = Duration.ofMillis(250);
    private static final Duration MEASURED = Duration.ofSeconds(2);
    private static final int MOST_WARM_UP_RUNS = 80;
    private static final int QUIET_RUNS = 4;
    private static final long QUIET_COMPILER_MS = 5;

    private final LongAdder replies = new LongAdder();
    private volatile boolean rests;

    /** Holds its caller up while the warm-up rests. */
    public void onReply() {
        replies.increment();
        while (rests) {
            LockSupport.parkNanos(RUN.toNanos() / 10);
        }
    }

    /** Runs and rests in turn until the compiler is idle. */
    public ReplyRate warmUp() throws InterruptedException {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int run = 0, quiet = 0; run < MOST_WARM_UP_RUNS && quiet < QUIET_RUNS; run++) {
            long compiledMs = compiler.getTotalCompilationTime();
            rests = true;
            Thread.sleep(RUN);
            rests = false;
            Thread.sleep(RUN);
            quiet = compiler.getTotalCompilationTime() - compiledMs <= QUIET_COMPILER_MS ? quiet + 1 : 0;
        }
        return this;
    }

    public double measurePerSecond() throws InterruptedException {
        long before = replies.sum();
        long startNs = System.nanoTime();
        Thread.sleep(MEASURED);
        return (replies.sum() - before) * 1e9 / (System.nanoTime() - startNs);
    }
}

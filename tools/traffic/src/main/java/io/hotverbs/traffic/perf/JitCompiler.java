package io.hotverbs.traffic.perf;

import io.hotverbs.traffic.rig.Waits;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** Gives the JIT compiler time between runs, since two ends that spin can keep it off the cores for many seconds. */
final class JitCompiler {

    private static final Duration LOOK = Duration.ofMillis(30);
    private static final int MOST_LOOKS = 100;

    private JitCompiler() {}

    /** Waits, for up to three seconds, until this process has stopped using the processor. */
    static void letFinish() {
        for (int look = 0; look < MOST_LOOKS; look++) {
            Duration before = processorTime();
            Waits.nap(LOOK);
            if (processorTime().minus(before).compareTo(LOOK.dividedBy(3)) < 0) {
                return;
            }
        }
    }

    /** Returns how long the compiler has worked so far. */
    static long workedMs() {
        return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }

    private static Duration processorTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    }
}

package io.hotverbs.bench.peers;

import io.hotverbs.traffic.perf.CorePin;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.LongToDoubleFunction;
import org.HdrHistogram.Histogram;

/** The loops that all the Java peers share. They warm up for 1 s, with rests for the compiler, and then measure for 2 s. */
final class Timing {
    static final int MESSAGE_BYTES = 64;

    private static final int WARM_UP_RUNS = 8;
    private static final long WARM_UP_NS = 125_000_000;
    private static final long MEASURED_NS = 2_000_000_000;

    private Timing() {}

    /** The arguments of one end. The server runs until it is killed. */
    record End(String test, boolean isServer, Path shared) {
        End(String[] arguments) {
            this(arguments[0], arguments[1].equals("server"), Path.of(arguments[2]));
        }

        CorePin pin() {
            return new CorePin(!isServer);
        }
    }

    /** Returns half the median round trip, in microseconds. As in {@code verbs:perf}, the clock is read while a message is in flight. */
    static double oneWayUs(Runnable send, Runnable awaitAnswer) {
        return warmedUp(durationNs -> {
            var histogram = new Histogram(3);
            long startNs = System.nanoTime();
            for (long previousNs = startNs; previousNs - startNs < durationNs; ) {
                send.run();
                long nowNs = System.nanoTime();
                histogram.recordValue(nowNs - previousNs);
                previousNs = nowNs;
                awaitAnswer.run();
            }
            return histogram.getValueAtPercentile(50) / 2e3;
        });
    }

    /** Returns how much a step, which says what it has done, does in a nanosecond. */
    static double perNs(LongSupplier step) {
        return warmedUp(durationNs -> {
            long startNs = System.nanoTime();
            long done = 0;
            while (System.nanoTime() - startNs < durationNs) {
                done += step.getAsLong();
            }
            return (double) done / (System.nanoTime() - startNs);
        });
    }

    private static double warmedUp(LongToDoubleFunction runFor) {
        for (int run = 0; run < WARM_UP_RUNS; run++) {
            var _ = runFor.applyAsDouble(WARM_UP_NS);
            LockSupport.parkNanos(WARM_UP_NS);
        }
        return runFor.applyAsDouble(MEASURED_NS);
    }
}

package io.hotverbs.bench.gate;

import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.WorkRequest;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;

/**
 * One message from a pair to itself takes four calls: a receive, a send and a poll for each completion. They go either
 * through the API, or straight to the driver under the cheapest of locks. It prints the difference for one call, in nanoseconds.
 *
 * <p>The machine's speed and the compiler's choices both vary by more than that. So the two take many short turns in one JVM, where they share
 * the driver's machine code, and the figure is the median of the turns' differences.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(4)
@Warmup(iterations = 1, time = 5, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 1, time = 20, timeUnit = TimeUnit.MILLISECONDS)
@Fork(0)
public class GateCost {
    private static final int BYTES = 64;
    private static final int WARM_UP_TURNS = 150;
    private static final int TURNS = 301;

    private final LoopbackQueuePair loop = new LoopbackQueuePair();
    private final AtomicBoolean lock = new AtomicBoolean();
    private final WorkRequest request = new WorkRequest();
    private final CompletionEntry[] entries = {new CompletionEntry()};
    private final CompletionHandler handler = this::take;
    private final int key = loop.region.localKey();
    private final long address = loop.region.address();
    private long posted;
    private long completed;

    public GateCost() {}

    public static void main(String[] arguments) throws RunnerException {
        var differences = new ListStatistics();
        for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
            double difference = nanosOf("swappable") - nanosOf("direct");
            if (turn >= 0) {
                differences.addValue(difference);
            }
        }
        System.out.println(differences.getPercentile(50));
    }

    private static double nanosOf(String benchmark) throws RunnerException {
        return new Runner(new OptionsBuilder()
                        .include(GateCost.class.getName() + "." + benchmark)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle()
                .getPrimaryResult()
                .getScore();
    }

    private void take(Completion completion) {
        completed += completion.succeeded() ? 1 : 0;
    }

    @Benchmark
    public void swappable() {
        loop.pair.receive(1, loop.region, BYTES, BYTES);
        loop.pair.send(2, loop.region, 0, BYTES, SendFlags.SIGNALED);
        loop.completions.poll(1, handler);
        loop.completions.poll(1, handler);
        requireDone();
    }

    @Benchmark
    public void direct() {
        lock();
        request.buffers.clear();
        request.buffers.add(key, address + BYTES, BYTES);
        loop.driverPair.postReceive(1, request.buffers);
        loop.driverPair.ringReceive();
        lock.setRelease(false);

        lock();
        request.id = 2;
        request.flags = SendFlags.SIGNALED.bits();
        request.buffers.clear();
        request.buffers.add(key, address, BYTES);
        loop.driverPair.postSend(request);
        loop.driverPair.ringSend();
        lock.setRelease(false);

        pollDirectly();
        pollDirectly();
        requireDone();
    }

    private void pollDirectly() {
        lock();
        int count = loop.driverQueue.poll(entries, 1);
        if (count == 0 && loop.driver.progress() > 0) {
            count = loop.driverQueue.poll(entries, 1);
        }
        lock.setRelease(false);
        if (count > 0) {
            take(entries[0]);
        }
    }

    private void lock() {
        while (!lock.compareAndSet(false, true)) {
            Thread.onSpinWait();
        }
    }

    private void requireDone() {
        posted += 2;
        if (completed != posted) {
            throw new IllegalStateException(completed + " of " + posted + " requests have completed");
        }
    }
}

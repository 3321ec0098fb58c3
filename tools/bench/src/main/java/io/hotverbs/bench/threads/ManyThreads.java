package io.hotverbs.bench.threads;

import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.SendFlags;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Prints the millions of messages a second that threads send to themselves, through two cards. The arguments are the link and a
 * {@link Sharing}.
 */
public final class ManyThreads {
    private static final int WARM_UP_RUNS = 4;
    private static final int RUNS = 5;
    private static final long RUN_NS = 400_000_000;
    private static final int SPURT = 32;

    /** What two threads have in common. */
    enum Sharing {
        /** There is only one thread. */
        ALONE,
        NOTHING,
        /** The contexts, and so the devices. Each thread has its own queues. */
        DEVICES,
        QUEUES
    }

    private record Flow(Station sender, Station receiver) {
        static Flow between(Context near, Context far) {
            var flow = new Flow(new Station(near), new Station(far));
            flow.sender.connectWith(flow.receiver);
            return flow;
        }

        /** Returns how many messages this thread has seen arrive. */
        long runUntil(long endNs) {
            long received = 0;
            while (System.nanoTime() - endNs < 0) {
                int offered = 0;
                while (offered < 2 * SPURT && receiver.offerReceive()) {
                    offered++;
                }
                int sent = 0;
                while (sent < SPURT && sender.pair.send(0, sender.region, 0, Station.BYTES, SendFlags.SIGNALED)) {
                    sent++;
                }
                received += receiver.completions.poll(2 * SPURT, Station.REQUIRE_SUCCESS);
                sender.completions.poll(2 * SPURT, Station.REQUIRE_SUCCESS);
            }
            return received;
        }
    }

    private ManyThreads() {}

    public static void main(String[] arguments) {
        try (Hotverbs runtime = Hotverbs.start();
                ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Context> cards = IntStream.rangeClosed(1, 4)
                    .mapToObj(number -> Station.plug(runtime, arguments[0], number))
                    .toList();
            Flow first = Flow.between(cards.get(0), cards.get(1));
            List<Flow> flows = switch (Sharing.valueOf(arguments[1])) {
                case ALONE -> List.of(first);
                case NOTHING -> List.of(first, Flow.between(cards.get(2), cards.get(3)));
                case DEVICES -> List.of(first, Flow.between(cards.get(0), cards.get(1)));
                case QUEUES -> List.of(first, first);
            };
            double[] rates = DoubleStream.generate(() -> rateOf(flows, threads))
                    .limit(WARM_UP_RUNS + RUNS)
                    .toArray();
            Arrays.sort(rates, WARM_UP_RUNS, rates.length);
            System.out.println(rates[WARM_UP_RUNS + RUNS / 2]);
        }
    }

    private static double rateOf(List<Flow> flows, ExecutorService threads) {
        long endNs = System.nanoTime() + RUN_NS;
        List<CompletableFuture<Long>> counts = flows.stream()
                .map(flow -> CompletableFuture.supplyAsync(() -> flow.runUntil(endNs), threads))
                .toList();
        return counts.stream().mapToLong(CompletableFuture::join).sum() * 1e3 / RUN_NS;
    }
}

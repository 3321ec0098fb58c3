package io.hotverbs.core;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.testkit.Loopback;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.SharedReceiveQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Many threads on the same queues, while the provider is swapped as fast as it can be. */
class ContentionTest {
    private static final int THREADS = 8;
    private static final int ROUNDS = 60;
    private static final int POSTS_PER_ROUND = 50;
    private static final int MIN_SWAPS = 300;

    private final Loopback loop = new Loopback();
    private final CompletionQueue completions = loop.context.createCompletionQueue(1 << 14);
    private final SharedReceiveQueue receives = loop.domain.createSharedReceiveQueue(256, 1);
    private final MemoryRegion region =
            loop.domain.allocate(1 << 16, LOCAL_WRITE, REMOTE_WRITE, REMOTE_READ, REMOTE_ATOMIC);
    private final QueuePairSpec spec =
            QueuePairSpec.reliable(completions).sharedReceives(receives).signalAll();
    private final QueuePair common = loop.connected(spec);

    private final AtomicLong ids = new AtomicLong();
    private final Set<Long> outstanding = ConcurrentHashMap.newKeySet();
    private final Queue<String> faults = new ConcurrentLinkedQueue<>();
    private final AtomicLong commonAdditions = new AtomicLong();
    private final AtomicInteger swaps = new AtomicInteger();
    private volatile boolean working = true;

    @Test
    void everyAcceptedRequestCompletesOnce() throws Exception {
        loop.device.startProgressThread();
        try (loop;
                ExecutorService pool = Executors.newFixedThreadPool(THREADS)) {
            List<Future<?>> workers = IntStream.range(0, THREADS)
                    .<Future<?>>mapToObj(seed -> pool.submit(() -> work(new SplittableRandom(seed))))
                    .toList();
            try {
                while (!workers.stream().allMatch(Future::isDone)
                        && !Thread.currentThread().isInterrupted()) {
                    if (swaps.incrementAndGet() % 4 == 0) {
                        loop.device.handover().park(loop.device.status().source());
                    }
                    loop.swap();
                }
                for (Future<?> worker : workers) {
                    worker.get();
                }
            } finally {
                pool.shutdownNow();
            }
            // What is left are receives that no message has used.
            working = false;
            while (!outstanding.isEmpty()) {
                post(id -> common.send(id, region, 0, 0, SendFlags.NONE));
                outstanding.stream()
                        .filter(id -> id > 0)
                        .toList()
                        .forEach(id -> pollUntil(() -> !outstanding.contains(id)));
            }

            assertThat(faults).isEmpty();
            assertThat(region.memory().get(JAVA_LONG, 0))
                    .isEqualTo(commonAdditions.get())
                    .isPositive();
            assertThat(common.state()).isEqualTo(QueuePairState.RTS);
        }
    }

    /** Each round also makes a pair and a region of its own, and closes them with requests under way. */
    private void work(SplittableRandom random) {
        for (int round = 0; round < ROUNDS || swaps.get() < MIN_SWAPS; round++) {
            List<Long> mine = new ArrayList<>();
            try (QueuePair own = loop.connected(spec)) {
                MemoryRegion fleeting = loop.domain.register(region.memory(), REMOTE_READ);
                for (int i = 0; i < POSTS_PER_ROUND; i++) {
                    mine.add(postSomething(random, own, fleeting.remote()));
                    poll();
                }
                fleeting.close();
                own.modify(QueuePairAttributes.moveTo(QueuePairState.ERROR));
            }
            pollUntil(() -> {
                offerReceiveWhileWorking();
                return mine.stream().noneMatch(outstanding::contains);
            });
        }
    }

    private long postSomething(SplittableRandom random, QueuePair own, RemoteRegion fleeting) {
        long length = random.nextInt(20_000);
        return switch (random.nextInt(5)) {
            case 0 -> post(id -> common.send(id, region, 8, length, SendFlags.NONE));
            case 1 -> post(id -> own.send(id, region, 8, length, SendFlags.NONE));
            case 2 -> post(id -> own.read(id, region, 8, length, fleeting, 8, SendFlags.NONE));
            case 3 -> post(id -> common.write(id, region, 8, length, region.remote(), 8, SendFlags.NONE));
            default -> {
                commonAdditions.incrementAndGet();
                yield post(id -> common.fetchAndAdd(id, region, 8, region.remote(), 0, 1, SendFlags.NONE));
            }
        };
    }

    private long post(LongPredicate request) {
        long id = ids.incrementAndGet();
        outstanding.add(id);
        pollUntil(() -> {
            offerReceiveWhileWorking();
            return request.test(id);
        });
        return id;
    }

    /** Receives have negative ids. */
    private void offerReceiveWhileWorking() {
        if (!working) {
            return;
        }
        long id = -ids.incrementAndGet();
        outstanding.add(id);
        if (!receives.receive(id, region, 8, 20_000)) {
            outstanding.remove(id);
        }
    }

    private void pollUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            poll();
        }
    }

    private void poll() {
        completions.poll(8, completion -> {
            if (!outstanding.remove(completion.id())) {
                faults.add(completion.id() + " completed twice, or was never accepted");
            } else if (!completion.succeeded() && completion.queuePairNumber() == common.number()) {
                faults.add(completion.explain());
            }
        });
    }
}

package io.hotverbs.core;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.fabric.ModelledCard;
import io.hotverbs.fabric.link.LocalSwitch;
import io.hotverbs.testkit.Loopback;
import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.PlainSource;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.MemoryWindow;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.SharedReceiveQueue;
import io.hotverbs.verbs.internal.MultiQueueLink;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Rings;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Two devices with three shards each, and no threads but the test's. */
class ShardsTest {
    private static final int SHARDS = 3;

    private final LocalSwitch network = new LocalSwitch();
    private final Side a = new Side(1);
    private final Side b = new Side(2);

    /** A queue pair with a completion queue of its own. */
    private record End(Side side, QueuePair pair, CompletionQueue completions) {
        int queue() {
            return MultiQueueLink.queueOf(pair.number());
        }
    }

    private final class Side {
        final ManagedDevice device;
        final Context context;
        final ProtectionDomain domain;
        final MemoryRegion region;

        /** Runs whenever one of the side's drivers does a round. */
        volatile Runnable inRound = () -> {};

        int drivers;

        Side(int number) {
            var card =
                    new ModelledCard("side" + number, Model.SIM.identity(), network.plug(new Gid(0, number), SHARDS));
            device = new ManagedDevice(card, System::nanoTime, new SplittableRandom(number), () -> {});
            swap(true);
            context = device.newHandle().open();
            domain = context.createProtectionDomain();
            region = domain.allocate(4096, LOCAL_WRITE, REMOTE_WRITE, Access.WINDOW_BIND);
        }

        void swap(boolean allowsShards) {
            drivers = 0;
            device.handover().to(new PlainSource((card, host) -> {
                drivers++;
                Driver sim = Model.SIM.provider().attach(card, host);
                return proxyOf((method, arguments) -> {
                    if (method.getName().equals("progress")) {
                        inRound.run();
                    }
                    return method.getName().equals("allowsShards") ? allowsShards : method.invoke(sim, arguments);
                });
            }));
        }

        End newEnd() {
            return newEnd(context.createCompletionQueue(64));
        }

        End newEnd(CompletionQueue completions) {
            return new End(this, domain.createQueuePair(QueuePairSpec.reliable(completions)), completions);
        }

        /** Returns while another thread holds the gate of an end's shard. Closing the result lets it go. */
        AutoCloseable holdGateOf(End end) throws InterruptedException {
            var entered = new CountDownLatch(1);
            var released = new CompletableFuture<Boolean>();
            Thread holder = Thread.ofPlatform().unstarted(() -> end.completions.poll(1, _ -> {}));
            inRound = () -> {
                if (Thread.currentThread().equals(holder)) {
                    entered.countDown();
                    released.join();
                }
            };
            holder.start();
            entered.await();
            return () -> {
                released.complete(true);
                holder.join();
            };
        }
    }

    private interface Call {
        Object on(Method method, Object[] arguments) throws ReflectiveOperationException;
    }

    private static Driver proxyOf(Call call) {
        return (Driver) Proxy.newProxyInstance(
                Driver.class.getClassLoader(), new Class<?>[] {Driver.class}, (_, method, arguments) -> {
                    try {
                        return call.on(method, arguments);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                });
    }

    private static void connect(End one, End other) {
        one.pair.connect(other.pair.endpoint());
        other.pair.connect(one.pair.endpoint());
    }

    private static void startMessage(End from, End to) {
        assertThat(to.pair.receive(1, to.side.region, 0, 64)).isTrue();
        assertThat(from.pair.send(2, from.side.region, 0, 64, SIGNALED)).isTrue();
    }

    /** Polls only the two ends' own queues, so it ends only if each is in the shard that gets its packets. */
    private static void finishMessage(End from, End to) {
        assertThat(Loopback.next(to.completions)).isEqualTo("SUCCESS 64");
        to.completions.poll(1, _ -> {});
        assertThat(Loopback.next(from.completions)).isEqualTo("SUCCESS 64");
    }

    private static void exchange(End from, End to) {
        startMessage(from, to);
        finishMessage(from, to);
    }

    @Test
    void pairsWithTheirOwnQueuesAreSpreadAndOthersStayWithTheirQueues() {
        List<End> apart = Stream.generate(a::newEnd).limit(SHARDS).toList();

        assertThat(apart).map(End::queue).containsExactly(0, 1, 2);
        assertThat(a.newEnd(apart.get(2).completions).queue()).isEqualTo(2);
        apart.get(1).pair.close();
        assertThat(a.newEnd().queue()).as("the emptiest").isEqualTo(1);
        assertThat(a.drivers).isEqualTo(SHARDS);
    }

    @Test
    void everyShardReachesEveryShardOfThePeer() {
        List<End> near = Stream.generate(a::newEnd).limit(SHARDS).toList();
        List<End> far = Stream.generate(b::newEnd).limit(SHARDS).toList();
        for (End one : near) {
            for (End other : far) {
                End from = a.newEnd(one.completions);
                End to = b.newEnd(other.completions);
                connect(from, to);
                exchange(from, to);
                exchange(to, from);
            }
        }
        assertThat(a.context.device().counters()).containsEntry(Counter.BYTES_SENT, 64L * SHARDS * SHARDS);
    }

    @Test
    void aBusyShardHoldsUpNeitherAnothersTrafficNorRegistrations() throws Exception {
        End busy = a.newEnd();
        End free = a.newEnd();
        End peer = b.newEnd();
        try (var _ = a.holdGateOf(busy)) {
            connect(free, peer);
            MemoryRegion fresh = a.domain.allocate(64, LOCAL_WRITE);
            assertThat(free.pair.receive(1, fresh, 0, 64)).isTrue();
            assertThat(peer.pair.send(2, b.region, 0, 64, SIGNALED)).isTrue();
            finishMessage(peer, free);
        }
    }

    @Test
    void closingAKeyWaitsForEveryShard() throws Exception {
        a.newEnd();
        End busy = a.newEnd();
        Thread closer;
        try (var _ = a.holdGateOf(busy)) {
            closer = Thread.ofPlatform().start(a.region::close);
            await().until(() -> closer.getState() == Thread.State.TIMED_WAITING);
            assertThat(a.region.memory().scope().isAlive()).isTrue();
        }
        closer.join();
        assertThat(a.region.memory().scope().isAlive()).isFalse();
    }

    /** Has the side's drivers run something with the rings of each completion queue that they are asked to create. */
    private void beforeCreatingQueues(BiConsumer<Integer, Rings> action) {
        a.device.handover().to(new PlainSource((card, host) -> {
            Driver sim = Model.SIM.provider().attach(card, host);
            return proxyOf((method, arguments) -> {
                if (method.getName().equals("createCompletionQueue")) {
                    action.accept((Integer) arguments[0], (Rings) arguments[arguments.length - 1]);
                }
                return method.invoke(sim, arguments);
            });
        }));
    }

    @Test
    void aQueueInARealCardIsMadeOnceWithTheGateOpenAndUnderItsNumber() {
        End neighbour = a.newEnd();
        List<Integer> numbersInCard = new ArrayList<>();
        beforeCreatingQueues((number, rings) -> {
            if (!neighbour.completions.toString().contains(" " + number + " ")) {
                rings.resource("queue", () -> {
                    numbersInCard.add(number);
                    // This would wait for ever if the gate were closed.
                    neighbour.completions.poll(1, _ -> {});
                    return new Resource() {
                        @Override
                        public long address() {
                            return number;
                        }

                        @Override
                        public void close() {}
                    };
                });
            }
        });

        CompletionQueue made = a.context.createCompletionQueue(1 << 16);

        assertThat(numbersInCard)
                .singleElement()
                .satisfies(number -> assertThat(made.toString()).contains(" " + number + " "));
    }

    @Test
    void eachLargeRingIsRefusedOnceAndThenThere() {
        var calls = new AtomicInteger();
        beforeCreatingQueues((_, rings) -> {
            calls.incrementAndGet();
            rings.replaceWords("one", 1 << 14);
            rings.replaceWords("other", 1 << 14);
            rings.memory("third", 1 << 17);
            rings.words("small", 16);
        });

        assertThat(a.context.createCompletionQueue(1 << 16).capacity()).isEqualTo(1 << 16);
        assertThat(calls)
                .as("for these three, the queue's own, and the one that succeeds")
                .hasValue(5);
    }

    /** With no progress thread, nothing else would ever answer the WRITE. */
    @Test
    void aThreadThatPollsOneShardAlsoDrivesThoseThatNobodyElseDoes() {
        End writer = a.newEnd();
        End target = a.newEnd();
        connect(writer, target);
        target.completions.poll(1, _ -> {});

        assertThat(writer.pair.write(1, a.region, 0, 8, a.region.remote(), 8, SIGNALED))
                .isTrue();

        assertThat(target.queue()).isNotEqualTo(writer.queue());
        assertThat(Loopback.next(writer.completions)).isEqualTo("SUCCESS 8");
    }

    @Test
    void itLeavesAloneAShardThatAnotherThreadPolls() throws InterruptedException {
        End mine = a.newEnd();
        End others = a.newEnd();
        Thread.ofPlatform().start(() -> others.completions.poll(1, _ -> {})).join();
        var rounds = new AtomicInteger();
        a.inRound = rounds::incrementAndGet;

        IntStream.range(0, 100).forEach(_ -> mine.completions.poll(1, _ -> {}));

        assertThat(rounds).hasValue(100);
    }

    @Test
    void aQueueMovesWithWhatItHolds() {
        a.newEnd();
        CompletionChannel channel = a.context.createCompletionChannel();
        CompletionQueue completions =
                a.context.createCompletionQueue(CompletionQueueSpec.of(8).channel(channel));
        SharedReceiveQueue receives = a.domain.createSharedReceiveQueue(8, 1);
        assertThat(receives.receive(7, a.region, 0, 64)).isTrue();
        completions.arm();

        var moved = new End(
                a, a.domain.createQueuePair(QueuePairSpec.reliable(completions).sharedReceives(receives)), completions);
        End peer = b.newEnd();
        connect(moved, peer);
        assertThat(peer.pair.send(2, b.region, 0, 64, SIGNALED)).isTrue();
        finishMessage(peer, moved);

        assertThat(moved.queue()).isEqualTo(1);
        assertThatCode(() -> assertThat(channel.await(Duration.ZERO)).contains(completions))
                .doesNotThrowAnyException();
    }

    @Test
    void aPairOnTheQueuesOfTwoShardsJoinsThemUnderTraffic() {
        a.newEnd();
        End second = a.newEnd();
        End third = a.newEnd();
        End peer = b.newEnd();
        connect(third, peer);
        startMessage(peer, third);

        QueuePair across =
                a.domain.createQueuePair(QueuePairSpec.of(QueuePairType.RC, second.completions, third.completions));
        finishMessage(peer, third);
        End otherPeer = b.newEnd();
        connect(new End(a, across, third.completions), otherPeer);
        exchange(otherPeer, new End(a, across, third.completions));
        a.swap(true);
        assertThat(a.drivers).isEqualTo(SHARDS - 1);

        across.close();
        a.swap(true);
        assertThat(a.drivers).as("once nothing ties them").isEqualTo(SHARDS);
        exchange(peer, third);
    }

    @Test
    void aProviderThatAllowsNoShardsTakesThemAllOverAndGivesThemBack() {
        List<End> near = Stream.generate(a::newEnd).limit(SHARDS).toList();
        List<End> far = Stream.generate(b::newEnd).limit(SHARDS).toList().reversed();
        IntStream.range(0, SHARDS).forEach(i -> connect(near.get(i), far.get(i)));

        for (boolean allowsShards : List.of(false, true)) {
            IntStream.range(0, SHARDS).forEach(i -> startMessage(far.get(i), near.get(i)));
            a.swap(allowsShards);
            IntStream.range(0, SHARDS).forEach(i -> finishMessage(far.get(i), near.get(i)));
            IntStream.range(0, SHARDS).forEach(i -> exchange(near.get(i), far.get(i)));
            a.newEnd();
            assertThat(a.newEnd().queue() > 0).isEqualTo(allowsShards);
        }
    }

    @Test
    void aDatagramPairIsServedByTheFirstQueue() {
        a.newEnd();
        End second = a.newEnd();
        QueuePair datagrams =
                a.domain.createQueuePair(QueuePairSpec.of(QueuePairType.UD, second.completions, second.completions));
        datagrams.activate(9);
        var self = new Destination(
                a.domain.createAddressHandle(1, a.context.device().gid()), datagrams.number(), 9);

        assertThat(datagrams.receive(1, a.region, 0, 128)).isTrue();
        assertThat(datagrams.sendTo(2, a.region, 0, 8, self, SendFlags.NONE)).isTrue();

        assertThat(Loopback.next(second.completions)).isEqualTo("SUCCESS " + (Destination.HEADER_BYTES + 8));
    }

    @Test
    void aWindowThatOneShardBindsServesAnother() {
        End binder = a.newEnd();
        End target = a.newEnd();
        End writer = b.newEnd();
        connect(binder, b.newEnd());
        connect(target, writer);
        MemoryWindow window = a.domain.createWindow(MemoryWindow.Type.TYPE_1);

        for (String expected : List.of("SUCCESS", "REM_ACCESS_ERR")) {
            RemoteRegion before = window.remote();
            assertThat(binder.pair.bind(1, window, a.region, 0, 64, SIGNALED, REMOTE_WRITE))
                    .isTrue();
            assertThat(Loopback.next(binder.completions)).startsWith("SUCCESS");
            RemoteRegion used = expected.equals("SUCCESS") ? window.remote() : before;
            assertThat(writer.pair.write(2, b.region, 0, 64, used, 0, SIGNALED)).isTrue();
            a.device.step();
            a.device.step();
            assertThat(Loopback.next(writer.completions)).startsWith(expected);
        }
    }

    @Test
    void aDriverThatThrowsLosesAllShardsOnceTheOthersHaveLeftTheirs() throws Exception {
        End busy = a.newEnd();
        End failing = a.newEnd();
        CompletableFuture<Integer> poll;
        try (var _ = a.holdGateOf(busy)) {
            a.inRound = () -> {
                throw new IllegalStateException("broken");
            };
            poll = CompletableFuture.supplyAsync(() -> failing.completions.poll(1, _ -> {}));
            await().until(() -> a.device.status().state() == DeviceState.LOST);
            assertThatThrownBy(() -> failing.pair.receive(1, a.region, 0, 64)).hasMessageContaining("ENODEV");
            assertThat(poll).isNotDone();
        }

        assertThatThrownBy(poll::join).hasMessageContaining("broken");
        assertThatThrownBy(() -> busy.completions.poll(1, _ -> {})).hasMessageContaining("ENODEV");
        assertThat(a.context.awaitEvent(Duration.ZERO).map(AsyncEvent::type)).contains(AsyncEvent.Type.DEVICE_FATAL);
    }

    /** Each thread keeps making queues and regions, and some tie shards together, while the provider is swapped and parked. */
    @Test
    void threadsLoseNoMessageWhileTheShardsAreRegrouped() throws Exception {
        a.device.startProgressThread();
        b.device.startProgressThread();
        try (ExecutorService pool = Executors.newCachedThreadPool()) {
            List<Future<?>> workers = IntStream.range(0, 4)
                    .<Future<?>>mapToObj(
                            _ -> pool.submit(() -> IntStream.range(0, 40).forEach(this::useFreshQueues)))
                    .toList();
            for (int swap = 0; !workers.stream().allMatch(Future::isDone); swap++) {
                if (swap % 5 == 0) {
                    a.device.handover().park(a.device.status().source());
                }
                a.swap(swap % 3 > 0);
            }
            for (Future<?> worker : workers) {
                worker.get();
            }
        } finally {
            a.device.shutDown("the test is over");
            b.device.shutDown("the test is over");
        }
    }

    private void useFreshQueues(int round) {
        End near = a.newEnd();
        End other = a.newEnd();
        End far = b.newEnd();
        connect(near, far);
        MemoryRegion fresh = a.domain.register(a.region.memory(), LOCAL_WRITE);
        QueuePair across = round % 4 == 0
                ? a.domain.createQueuePair(QueuePairSpec.of(QueuePairType.RC, near.completions, other.completions))
                : other.pair;
        for (int message = 0; message < 10; message++) {
            while (!near.pair.receive(1, fresh, 0, 64)) {
                Thread.onSpinWait();
            }
            assertThat(far.pair.send(2, b.region, 0, 64, SIGNALED)).isTrue();
            assertThat(Loopback.next(near.completions)).isEqualTo("SUCCESS 64");
            assertThat(Loopback.next(far.completions)).isEqualTo("SUCCESS 64");
        }
        Stream.of(across, other.pair, near.pair, far.pair).forEach(QueuePair::close);
        Stream.of(other, near, far).forEach(end -> end.completions.close());
        fresh.close();
    }
}

package io.hotverbs.itest.consumer;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.LongStream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * A consumer with static references to two devices. It makes its handles once, on activation. Given something
 * disruptive to run, it brings traffic to an awkward halt, runs that, and then finishes and checks the traffic.
 */
@Component(immediate = true, property = "witness=true")
public final class Witness implements Consumer<Runnable>, IntSupplier {
    private static final AtomicInteger ACTIVATIONS = new AtomicInteger();
    private static final long DEADLINE_NS = TimeUnit.SECONDS.toNanos(60);

    private static final int MESSAGES = 8;
    private static final int MESSAGE = 5000;
    private static final int ATOMICS = 4;
    private static final int LARGE = 100_000;
    private static final long LARGE_AT = MESSAGES * MESSAGE;
    private static final long PAYLOAD = LARGE_AT + LARGE;
    private static final long COUNTER = PAYLOAD;
    private static final long ROUND = COUNTER + Long.BYTES;
    private static final long FETCHED = ROUND + Long.BYTES;

    private final End sender;
    private final End receiver;
    private long round;

    private static final class End {
        final CompletionQueue completions;
        final MemoryRegion region;
        final MemorySegment memory;
        final QueuePair pair;

        /** Nothing is closed here: the core must do that when the bundle stops. */
        End(Device device) {
            Context context = device.open();
            ProtectionDomain domain = context.createProtectionDomain();
            completions = context.createCompletionQueue(128);
            region = domain.allocate(
                    FETCHED + ATOMICS * Long.BYTES, LOCAL_WRITE, REMOTE_WRITE, REMOTE_READ, REMOTE_ATOMIC);
            memory = region.memory();
            pair = domain.createQueuePair(QueuePairSpec.reliable(completions));
        }

        void expectCompletions(int count) {
            List<Long> ids = new ArrayList<>();
            CompletionHandler handler = completion -> {
                check(completion.succeeded(), completion.explain());
                ids.add(completion.id());
            };
            await(() -> completions.poll(count, handler) == 0 && ids.size() >= count);
            check(ids.equals(LongStream.range(0, count).boxed().toList()), "completions " + ids);
        }
    }

    @Activate
    public Witness(
            @Reference(target = "(verbs.device.name=left)") Device left,
            @Reference(target = "(verbs.device.name=right)") Device right) {
        ACTIVATIONS.incrementAndGet();
        sender = new End(left);
        receiver = new End(right);
        sender.pair.connect(receiver.pair.endpoint());
        receiver.pair.connect(sender.pair.endpoint());
    }

    /** Returns how often this component has been activated. */
    @Override
    public int getAsInt() {
        return ACTIVATIONS.get();
    }

    @Override
    public void accept(Runnable disruption) {
        byte[] payload = new byte[(int) PAYLOAD];
        new SplittableRandom(++round).nextBytes(payload);
        sender.memory.copyFrom(MemorySegment.ofArray(payload));
        leaveCompletionsUnpolled();
        leaveAMessageHalfSentWithAtomicsBehindIt();

        disruption.run();

        await(() -> receiver.pair.receive(MESSAGES, receiver.region, 0, 0));
        sender.expectCompletions(MESSAGES + 2 + ATOMICS);
        receiver.expectCompletions(MESSAGES + 1);
        check(arrived(0, PAYLOAD), "the data is corrupt");
        for (int i = 0; i < ATOMICS; i++) {
            check(
                    sender.memory.get(JAVA_LONG, FETCHED + (long) i * Long.BYTES) == (round - 1) * ATOMICS + i,
                    "atomic " + i + " fetched a wrong value");
        }
        check(receiver.memory.get(JAVA_LONG, COUNTER) == round * ATOMICS, "the counter is wrong");
    }

    /** Once the READ's data is here, the SENDs before it have completed on both sides. */
    private void leaveCompletionsUnpolled() {
        for (long id = 0; id < MESSAGES; id++) {
            check(receiver.pair.receive(id, receiver.region, id * MESSAGE, MESSAGE), "full");
            check(sender.pair.send(id, sender.region, id * MESSAGE, MESSAGE, SIGNALED), "full");
        }
        receiver.memory.set(JAVA_LONG, ROUND, round);
        check(
                sender.pair.read(MESSAGES, sender.region, ROUND, Long.BYTES, receiver.region.remote(), ROUND, SIGNALED),
                "full");
        await(() -> sender.memory.get(JAVA_LONG, ROUND) == round);
    }

    /** Only the last packet of a WRITE with immediate data needs a receive, and none is posted. */
    private void leaveAMessageHalfSentWithAtomicsBehindIt() {
        RemoteRegion remote = receiver.region.remote();
        check(
                sender.pair.writeWithImmediate(
                        MESSAGES + 1, sender.region, LARGE_AT, LARGE, remote, LARGE_AT, 0, SIGNALED),
                "full");
        for (long i = 0; i < ATOMICS; i++) {
            check(
                    sender.pair.fetchAndAdd(
                            MESSAGES + 2 + i, sender.region, FETCHED + i * Long.BYTES, remote, COUNTER, 1, SIGNALED),
                    "full");
        }
        await(() -> arrived(LARGE_AT, LARGE / 2));
        check(
                !arrived(LARGE_AT, LARGE) && receiver.memory.get(JAVA_LONG, COUNTER) == (round - 1) * ATOMICS,
                "nothing is in flight");
    }

    private boolean arrived(long offset, long length) {
        return sender.memory.asSlice(offset, length).mismatch(receiver.memory.asSlice(offset, length)) < 0;
    }

    private static void await(BooleanSupplier condition) {
        for (long startNs = System.nanoTime(); !condition.getAsBoolean(); VarHandle.acquireFence()) {
            check(System.nanoTime() - startNs < DEADLINE_NS, "the traffic is stuck");
        }
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}

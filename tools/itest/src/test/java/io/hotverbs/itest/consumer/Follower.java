package io.hotverbs.itest.consumer;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferencePolicy;

/** A consumer that copies data through whichever device it has, and goes on through the next when that one is lost. */
@Component(immediate = true, property = "follower=true")
public final class Follower implements Function<Runnable, List<String>>, IntSupplier {
    private static final AtomicInteger ACTIVATIONS = new AtomicInteger();
    private static final int CHUNK = 1 << 18;
    private static final int CHUNKS = 16;

    private final MemorySegment source = Arena.ofAuto().allocate(CHUNKS * CHUNK, 4096);
    private final MemorySegment copy = Arena.ofAuto().allocate(CHUNKS * CHUNK, 4096);
    private int confirmed;

    @Reference(target = "(verbs.device.name=road*)", policy = ReferencePolicy.DYNAMIC)
    volatile Device device;

    public Follower() {
        ACTIVATIONS.incrementAndGet();
    }

    @Override
    public int getAsInt() {
        return ACTIVATIONS.get();
    }

    /** Runs {@code disruption} with a chunk in flight, and returns the device that carried each chunk. */
    @Override
    public List<String> apply(Runnable disruption) {
        byte[] noise = new byte[CHUNKS * CHUNK];
        new SplittableRandom(1).nextBytes(noise);
        source.copyFrom(MemorySegment.ofArray(noise));
        List<String> carriers = new ArrayList<>();
        try {
            copyRest(device, carriers, disruption);
        } catch (VerbsException lost) {
            if (lost.errno() != Errno.ENODEV) {
                throw lost;
            }
            copyRest(device, carriers, () -> {});
        }
        if (source.mismatch(copy) >= 0) {
            throw new AssertionError("the copy differs");
        }
        return carriers;
    }

    private void copyRest(Device through, List<String> carriers, Runnable halfWay) {
        try (Context context = through.open()) {
            ProtectionDomain domain = context.createProtectionDomain();
            MemoryRegion from = domain.register(source);
            RemoteRegion to = domain.register(copy, Access.LOCAL_WRITE, Access.REMOTE_WRITE)
                    .remote();
            CompletionQueue completions = context.createCompletionQueue(4);
            QueuePair pair = domain.createQueuePair(QueuePairSpec.reliable(completions));
            pair.connect(pair.endpoint());
            for (; confirmed < CHUNKS; confirmed++) {
                pair.write(
                        confirmed,
                        from,
                        (long) confirmed * CHUNK,
                        CHUNK,
                        to,
                        (long) confirmed * CHUNK,
                        SendFlags.SIGNALED);
                if (confirmed == CHUNKS / 2) {
                    halfWay.run();
                }
                while (carriers.size() == confirmed) {
                    completions.poll(1, done -> carriers.add(done.succeeded() ? through.name() : done.explain()));
                }
            }
        }
    }
}

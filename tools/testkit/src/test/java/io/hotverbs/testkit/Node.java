package io.hotverbs.testkit;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.fabric.ModelledCard;
import io.hotverbs.fabric.link.LaneLink;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.spi.Provider;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

/** A device without a thread, with one queue pair and one region of random bytes. */
public final class Node {
    public static final int BYTES = 1 << 18;

    public final LaneLink port;
    public final Tap tap;
    public final ManagedDevice device;
    public final Context context;
    public final ProtectionDomain domain;
    public final CompletionQueue completions;
    public final MemoryRegion region;
    public final MemorySegment memory;
    public final QueuePair pair;

    private final Provider provider;

    public Node(Model model, LaneLink port, LongSupplier clockNs) {
        provider = model.provider();
        this.port = port;
        tap = port.receiveThrough(Tap::new);

        device = new ManagedDevice(
                new ModelledCard("node", model.identity(), port),
                clockNs,
                new SplittableRandom(port.address().low()),
                () -> {});
        swap();
        context = device.newHandle().open();
        domain = context.createProtectionDomain();
        completions = context.createCompletionQueue(64);
        memory = Arena.ofAuto().allocate(BYTES, Long.BYTES);
        byte[] noise = new byte[BYTES];
        new SplittableRandom(port.address().low()).nextBytes(noise);
        memory.copyFrom(MemorySegment.ofArray(noise));
        region = domain.register(memory, LOCAL_WRITE, REMOTE_WRITE, REMOTE_READ, REMOTE_ATOMIC);
        pair = domain.createQueuePair(QueuePairSpec.reliable(completions)
                .sendDepth(16)
                .receiveDepth(16)
                .sendBuffers(3)
                .receiveBuffers(3)
                .inlineBytes((int) Math.min(64, context.device().limit(Limit.INLINE_BYTES))));
    }

    public void swap() {
        swapTo(provider);
    }

    public void swapTo(Provider other) {
        device.handover().to(new PlainSource(other));
    }

    public byte[] bytes(long offset, long length) {
        return memory.asSlice(offset, length).toArray(JAVA_BYTE);
    }

    public long word(long offset) {
        return memory.get(JAVA_LONG, offset);
    }

    /** Polls all, as lines such as {@code 1 RECEIVE 64} or {@code 2 WR_FLUSH_ERR}. */
    public List<String> polled() {
        List<String> lines = new ArrayList<>();
        completions.poll(
                64,
                completion -> lines.add(completion.id() + " "
                        + (completion.succeeded()
                                ? completion.opcode() + " " + completion.length()
                                : completion.status())));
        return lines;
    }
}

package io.hotverbs.itest;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.core.device.DeviceHandle;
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
final class Node {
    static final int BYTES = 1 << 18;

    final LaneLink port;
    final Tap tap;
    final ManagedDevice device;
    final Context context;
    final ProtectionDomain domain;
    final CompletionQueue completions;
    final MemoryRegion region;
    final MemorySegment memory;
    final QueuePair pair;

    private final Provider provider;

    Node(Model model, LaneLink port, LongSupplier clockNs) {
        provider = model.provider();
        this.port = port;
        tap = new Tap(port);

        device = new ManagedDevice(
                new ModelledCard("node", model.identity(), tap),
                clockNs,
                new SplittableRandom(port.address().low()),
                () -> {});
        swap();
        context = new DeviceHandle(device).open();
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

    void swap() {
        swapTo(provider);
    }

    void swapTo(Provider other) {
        device.handover().to(new PlainSource(other));
    }

    byte[] bytes(long offset, long length) {
        return memory.asSlice(offset, length).toArray(JAVA_BYTE);
    }

    long word(long offset) {
        return memory.get(JAVA_LONG, offset);
    }

    /** Polls all, as lines such as {@code 1 RECEIVE 64} or {@code 2 WR_FLUSH_ERR}. */
    List<String> polled() {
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

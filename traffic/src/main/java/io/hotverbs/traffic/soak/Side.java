package io.hotverbs.traffic.soak;

import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.util.Objects.requireNonNull;

import io.hotverbs.traffic.rig.Poller;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.FastRegion;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One card's share of a soak. */
final class Side {
    /** How many different stretches of the pattern a message can be. */
    static final int PATTERN_STARTS = 4096;

    final ProtectionDomain domain;
    final CompletionQueue completions;

    /** Random bytes, the same on both sides. Every payload is a stretch of them, so none has to be made up or kept. */
    final MemoryRegion pattern;

    private final Map<Integer, Flow> sending = new HashMap<>();
    private final Map<Integer, Flow> receiving = new HashMap<>();

    /** A pair that sends no packet, and only registers the keys that SENDs are to invalidate. Null if the device cannot. */
    private final @Nullable QueuePair registrar;

    private final CompletionQueue registrations;

    Side(Context context, int capacity, byte[] patternBytes) {
        domain = context.createProtectionDomain();
        completions = context.createCompletionQueue(capacity);
        pattern = domain.allocate(patternBytes.length, REMOTE_READ);
        pattern.memory().copyFrom(MemorySegment.ofArray(patternBytes));
        registrations = context.createCompletionQueue(1);
        registrar = context.device().supports(Capability.FAST_REGISTRATION)
                ? domain.createQueuePair(QueuePairSpec.reliable(registrations))
                : null;
        if (registrar != null) {
            registrar.connect(registrar.endpoint());
        }
    }

    boolean hasKeysToInvalidate() {
        return registrar != null;
    }

    /** Returns a new region whose key the peer can invalidate. */
    MemoryRegion registerSpare() {
        FastRegion spare = domain.createFastRegion();
        var done = new AtomicBoolean();
        var poller = new Poller(registrations, Duration.ofSeconds(30), _ -> done.set(true));
        while (!requireNonNull(registrar).fastRegister(0, spare, pattern.memory(), SIGNALED, REMOTE_READ)) {
            poller.poll();
        }
        while (!done.get()) {
            poller.poll();
        }
        return spare;
    }

    QueuePair createQueuePair(int window) {
        return domain.createQueuePair(QueuePairSpec.reliable(completions)
                .sendDepth(window)
                .receiveDepth(window)
                .sendBuffers(2)
                .receiveBuffers(2)
                .inlineBytes(Flow.INLINE_BYTES));
    }

    void route(QueuePair pair, Flow outbound, Flow inbound) {
        sending.put(pair.number(), outbound);
        receiving.put(pair.number(), inbound);
    }

    int poll(int max) {
        return completions.poll(max, completion -> {
            Flow outbound = requireNonNull(sending.get(completion.queuePairNumber()));
            if (!completion.succeeded()) {
                outbound.onFailure(completion);
            } else if (completion.opcode().isReceive()) {
                requireNonNull(receiving.get(completion.queuePairNumber())).onArrival(completion);
            } else {
                outbound.onCompletion(completion);
            }
        });
    }
}

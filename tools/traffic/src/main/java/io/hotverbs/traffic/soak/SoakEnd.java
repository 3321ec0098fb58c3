package io.hotverbs.traffic.soak;

import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.util.Objects.requireNonNull;

import io.hotverbs.traffic.SoakPlan;
import io.hotverbs.traffic.rig.Poller;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.FastRegion;
import io.hotverbs.verbs.Limit;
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
final class SoakEnd {
    /** How many different stretches of the pattern a message can be. */
    static final int PATTERN_STARTS = 4096;

    private static final int INLINE_BYTES = 128;

    final ProtectionDomain domain;
    final CompletionQueue completions;

    /** Random bytes, the same on both sides. Every payload is a stretch of them, so none has to be made up or kept. */
    final MemoryRegion pattern;

    /** Null if each queue pair has its own receives. */
    final @Nullable SharedReceives pool;

    final int inlineBytes;
    final boolean hasAtomics;

    /** Not on a real card: Soft-RoCE stalls for good when it must resend a fenced request, with a READ or atomic behind it. */
    final boolean fences;

    private final Map<Integer, Flow> sending = new HashMap<>();
    private final Map<Integer, Flow> receiving = new HashMap<>();

    /** A pair that sends no packet, and only registers the keys that SENDs are to invalidate. Null if the device cannot. */
    private final @Nullable QueuePair registrar;

    private final CompletionQueue registrations;

    SoakEnd(Context context, SoakPlan plan, int window, byte[] patternBytes) {
        domain = context.createProtectionDomain();
        completions = context.createCompletionQueue(2 * window * plan.queuePairs());
        // Fewer receives than there can be messages, so that some are told to wait.
        pool = plan.sharedReceives()
                ? new SharedReceives(domain, Math.ceilDiv(window * plan.queuePairs(), 2), plan.size())
                : null;
        inlineBytes = (int) Math.min(INLINE_BYTES, context.device().limit(Limit.INLINE_BYTES));
        hasAtomics = context.device().supports(Capability.ATOMICS);
        fences = !context.device().supports(Capability.PINNED_MEMORY);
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
        QueuePairSpec spec = QueuePairSpec.reliable(completions)
                .sendDepth(window)
                .sendBuffers(2)
                .inlineBytes(inlineBytes);
        return domain.createQueuePair(
                pool == null ? spec.receiveDepth(window).receiveBuffers(2) : spec.sharedReceives(pool.queue));
    }

    void route(QueuePair pair, Flow outbound, Flow inbound) {
        sending.put(pair.number(), outbound);
        receiving.put(pair.number(), inbound);
    }

    int poll(int max) {
        if (pool != null) {
            pool.refill();
        }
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

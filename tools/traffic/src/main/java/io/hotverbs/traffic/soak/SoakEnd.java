package io.hotverbs.traffic.soak;

import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.util.Objects.requireNonNull;

import io.hotverbs.traffic.WorkloadException;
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
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the flows of a soak share on one device: its protection domain, completion queue and pattern. */
final class SoakEnd {
    /** How many different stretches of the pattern a message can be. */
    static final int PATTERN_STARTS = 4096;

    private static final int INLINE_BYTES = 128;
    private static final long MEMORY_BUDGET = 2L << 30;

    /** What both ends have in common. {@code window} is the number of messages that a flow has in flight. */
    record Shape(int queuePairs, int window, long maxLength, boolean sharedReceives, long patternSeed) {}

    final int window;
    final long maxLength;
    final Tally tally;
    final SplittableRandom random;

    final ProtectionDomain domain;
    private final CompletionQueue completions;

    /** Random bytes, the same on both sides. Every payload is a stretch of them, so none has to be made up or kept. */
    final MemoryRegion pattern;

    /** Null if each queue pair has its own receives. */
    final @Nullable SharedReceives sharedReceives;

    final int inlineBytes;
    final boolean hasAtomics;

    /** Not on a real card: Soft-RoCE stalls for good when it must resend a fenced request, with a READ or atomic behind it. */
    final boolean fences;

    private final Map<Integer, Flow> sending = new LinkedHashMap<>();
    private final Map<Integer, Flow> receiving = new HashMap<>();

    /** A pair that sends no packet, and only registers the keys that SENDs are to invalidate. Null if the device cannot. */
    private final @Nullable QueuePair registrar;

    private final CompletionQueue registrations;

    SoakEnd(Context context, Shape shape, long seed, Tally tally) {
        this.tally = tally;
        window = shape.window();
        maxLength = shape.maxLength();
        random = new SplittableRandom(seed);
        domain = context.createProtectionDomain();
        completions = context.createCompletionQueue(2 * window * shape.queuePairs());
        // Fewer receives than there can be messages, so that some cause an RNR NAK.
        sharedReceives = shape.sharedReceives()
                ? new SharedReceives(domain, Math.ceilDiv(window * shape.queuePairs(), 2), maxLength)
                : null;
        inlineBytes = (int) Math.min(INLINE_BYTES, context.device().limit(Limit.INLINE_BYTES));
        hasAtomics = context.device().supports(Capability.ATOMICS);
        fences = !context.device().supports(Capability.PINNED_MEMORY);
        byte[] patternBytes = new byte[Math.toIntExact(maxLength + PATTERN_STARTS)];
        new SplittableRandom(shape.patternSeed()).nextBytes(patternBytes);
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

    /** Returns the largest window, up to {@code most}, whose buffers fit the budget. Each message of it needs {@code slots} per connection. */
    static int windowFor(int most, int slots, int queuePairs, long size) {
        long bytes = size * slots * queuePairs;
        if (bytes > MEMORY_BUDGET) {
            throw new WorkloadException(queuePairs + " queue pairs with messages of " + size + " bytes need "
                    + (bytes >> 20) + " MiB of buffers, and the limit is " + (MEMORY_BUDGET >> 20));
        }
        return (int) Math.min(most, MEMORY_BUDGET / bytes);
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

    QueuePair createQueuePair() {
        QueuePairSpec spec = QueuePairSpec.reliable(completions)
                .sendDepth(window)
                .sendBuffers(2)
                .inlineBytes(inlineBytes);
        return domain.createQueuePair(
                sharedReceives == null
                        ? spec.receiveDepth(window).receiveBuffers(2)
                        : spec.sharedReceives(sharedReceives.queue));
    }

    /** Gives the completions of a queue pair's requests to one flow, and those of its receives to another. */
    void route(QueuePair pair, Flow outbound, Flow inbound) {
        sending.put(pair.number(), outbound);
        receiving.put(pair.number(), inbound);
    }

    Stream<Flow> flows() {
        return sending.values().stream();
    }

    int poll(int max) {
        if (sharedReceives != null) {
            sharedReceives.refill();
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

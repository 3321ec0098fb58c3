package io.hotverbs.provider.ibverbs;

import io.hotverbs.provider.ibverbs.abi.Ibverbs;
import io.hotverbs.provider.ibverbs.abi.Queues;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.MemoryWindow;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Mapping;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Rings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Finds out by trying what no attribute of a card tells. */
final class Trials {
    /** In the order of their bits in the card's memory. */
    private static final List<Capability> TRIED = List.of(
            Capability.UNRELIABLE_CONNECTED,
            Capability.DATAGRAMS,
            Capability.SEND_QUEUE_DRAIN,
            Capability.COMPLETION_QUEUE_RESIZE,
            Capability.REREGISTRATION,
            Capability.MEMORY_WINDOWS);

    private static final List<Integer> INLINE_SIZES = List.of(512, 256, 128, 64, 32);
    private static final int DONE = 0;
    private static final int BITS = 1;
    private static final int INLINE = 2;

    record Outcome(List<Capability> capabilities, long inlineBytes) {}

    private final OpenCard card;
    private final IbverbsResources resources;
    private final Deque<Resource> made = new ArrayDeque<>();
    private final long[] granted = new long[PairRequest.SIZES];

    private Trials(OpenCard card) {
        this.card = card;
        this.resources = new IbverbsResources(card);
    }

    /** A successor is not to create anything, and so takes the first driver's word. */
    static Outcome once(OpenCard card, Rings cardMemory) {
        long[] found = cardMemory.words("trials", INLINE + 1);
        if (found[DONE] == 0) {
            new Trials(card).run(found);
        }
        return new Outcome(
                TRIED.stream()
                        .filter(tried -> (found[BITS] >> TRIED.indexOf(tried) & 1) != 0)
                        .toList(),
                found[INLINE]);
    }

    private void run(long[] found) {
        try {
            Resource domain = keep(resources.createDomain());
            long queue = keep(IbverbsCompletionQueue.create(card, 0, 1, 0)).address();
            found[BITS] = TRIED.stream()
                    .filter(tried -> works(() -> attempt(tried, domain, queue), true))
                    .mapToLong(tried -> 1L << TRIED.indexOf(tried))
                    .sum();
            // Some cards take any size, and grant less.
            found[INLINE] = INLINE_SIZES.stream()
                    .filter(bytes -> works(() -> pair(QueuePairType.RC, domain, queue, bytes), false))
                    .findFirst()
                    .map(bytes -> Math.min(bytes, granted[PairRequest.SIZES - 1]))
                    .orElse(0L);
            found[DONE] = 1;
        } finally {
            made.forEach(Resource::close);
        }
    }

    private void attempt(Capability capability, Resource domain, long queue) {
        switch (capability) {
            case UNRELIABLE_CONNECTED -> pair(QueuePairType.UC, domain, queue, 0);
            case DATAGRAMS -> pair(QueuePairType.UD, domain, queue, 0);
            case SEND_QUEUE_DRAIN -> drain(pair(QueuePairType.UD, domain, queue, 0));
            case COMPLETION_QUEUE_RESIZE -> Ibverbs.RESIZE_CQ.run(queue, 2 * Queues.CQ_CAPACITY.get(queue) + 1);
            case REREGISTRATION -> {
                MemorySegment word = Arena.ofAuto().allocate(Long.BYTES);
                resources.reregister(
                        keep(resources
                                .register(domain, new Mapping(word, word.address()), 0)
                                .resource()),
                        domain,
                        word,
                        0);
            }
            default ->
                keep(resources.createWindow(domain, MemoryWindow.Type.TYPE_1).resource());
        }
    }

    private long pair(QueuePairType type, Resource domain, long queue, int inlineBytes) {
        var setup = new QueuePairSetup(0, type, 0, 0, 0, 0, new QueuePairCapacity(1, 1, 1, 1, inlineBytes), false);
        return keep(new PairRequest(setup, domain.address(), queue, queue, 0).create(card, granted))
                .address();
    }

    private void drain(long pair) {
        QueuePairAttributes none = QueuePairAttributes.NONE;
        Modify.run(
                card,
                pair,
                QueuePairState.INIT,
                none.with(QueuePairAttribute.PORT, 1)
                        .with(QueuePairAttribute.PKEY_INDEX, 0)
                        .with(QueuePairAttribute.QKEY, 0),
                null);
        Modify.run(card, pair, QueuePairState.RTR, none, null);
        Modify.run(card, pair, QueuePairState.RTS, none.with(QueuePairAttribute.SQ_PSN, 0), null);
        Modify.run(card, pair, QueuePairState.SQD, none, null);
    }

    private Resource keep(Resource resource) {
        made.push(resource);
        return resource;
    }

    /** What it makes is destroyed at once, since that may count against the limit of locked memory. */
    private boolean works(Runnable attempt, boolean mustFit) {
        int before = made.size();
        try {
            attempt.run();
            return true;
        } catch (VerbsException refusal) {
            if (mustFit && refusal.errno() == Errno.ENOMEM) {
                throw refusal;
            }
            return false;
        } finally {
            while (made.size() > before) {
                made.pop().close();
            }
        }
    }
}

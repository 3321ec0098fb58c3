package io.hotverbs.core.handle;

import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.EOVERFLOW;
import static java.util.Objects.requireNonNull;

import io.hotverbs.core.driver.Limits;
import io.hotverbs.core.progress.Shard;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.DriverObject;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class CompletionQueueHandle extends DriverHandle implements CompletionQueue {
    final int number;

    private final @Nullable ChannelHandle channel;
    private final @Nullable Object attachment;
    private final int vector;
    private final boolean coalescesPosts;
    private int askedCapacity;
    private volatile int capacity;
    private @Nullable DriverCompletionQueue queue;

    /** Whether the channel holds an event of this queue that nobody has taken. */
    final AtomicBoolean eventPending = new AtomicBoolean();

    /** Whether the driver has raised {@code CQ_ERR}. On a real card, the driver of any shard may do that. */
    private final AtomicBoolean overrun = new AtomicBoolean();

    final SalvagedCompletions salvaged = new SalvagedCompletions();

    /** The shared receive queues whose receives end here. A completion may outlast the pair that would lead to its queue. */
    private final Set<SharedQueueHandle> sharedQueues = new HashSet<>();

    /** The pair of the last completion, which is probably that of the next. */
    private @Nullable QueuePairHandle lastPair;

    private boolean armed;
    private boolean polledWhileParked;

    /** One for each poll that has been under way at the same time, from other threads or from within a handler. */
    private CompletionBuffer[] buffers = {};

    CompletionQueueHandle(Site site, CompletionQueueSpec spec, @Nullable ChannelHandle channel) {
        super(site, channel == null ? List.of() : List.of(channel));
        Limits.requireRange(
                "the completion vector",
                spec.vector(),
                0,
                Math.max(0, slot.limits().get(Limit.COMPLETION_VECTORS) - 1));
        this.number = site.number();
        this.channel = channel;
        this.vector = spec.vector();
        this.attachment = spec.attachment();
        this.coalescesPosts = spec.coalescesPosts();
        this.askedCapacity = spec.capacity();
        DriverCompletionQueue created = shard.ask(() -> recreate(rebuildIn(shard)));
        this.capacity = shard.ask(created::capacity);
        measure(created);
        this.queue = created;
    }

    @Override
    public int capacity() {
        return capacity;
    }

    @Override
    public int poll(int max, CompletionHandler handler) {
        Limits.requireRange("max", max, 0, Long.MAX_VALUE);
        CompletionBuffer buffer;
        boolean isCorked;
        Shard locked = lock();
        try {
            buffer = fillBuffer(locked, max);
            isCorked =
                    coalescesPosts && buffer != null && Math.min(max, buffer.leftovers()) > 1 && locked.cork(linkQueue);
        } finally {
            locked.gate.unlock();
        }
        if (buffer == null) {
            locked.afterEmptyPoll();
            return 0;
        }
        try {
            return buffer.serve(max, handler);
        } finally {
            if (isCorked) {
                uncork();
            }
        }
    }

    private void uncork() {
        Shard locked = lock();
        try {
            locked.uncork(linkQueue);
        } finally {
            locked.gate.unlock();
        }
    }

    private @Nullable CompletionBuffer fillBuffer(Shard locked, int max) {
        DriverCompletionQueue current = queue;
        if (current == null || max == 0) {
            requireUsable();
            polledWhileParked |= current == null;
            return null;
        }
        CompletionBuffer buffer = buffers.length == 1 && buffers[0].isFree() ? buffers[0] : freeBuffer();
        int count = buffer.leftovers();
        if (count == 0) {
            int most = Math.min(max, buffer.entries.length);
            count = salvaged.isEmpty()
                    ? fetch(locked, current, buffer.entries, most)
                    : salvaged.moveTo(buffer.entries, most);
            buffer.filled(Math.max(count, 0));
        }
        if (count == DriverCompletionQueue.OVERRUN || (count == 0 && overrun.getPlain())) {
            throw new VerbsException(
                    EOVERFLOW, this + " was overrun: more than its " + capacity + " completions were left unpolled");
        }
        return count == 0 ? null : buffer.take();
    }

    private int fetch(Shard locked, DriverCompletionQueue current, CompletionEntry[] entries, int max) {
        int count;
        try {
            count = current.poll(entries, max, locked.pollersRound);
            if (count == 0 || locked.gate.hasEvictedCaller()) {
                return 0;
            }
            // The round has failed, and may have been writing an entry.
            if (locked.hasThrown && !current.isIntact()) {
                return 0;
            }
            if (count > 0) {
                // A loop costs more to set up than to run once.
                strikeOff(entries[0]);
            }
            for (int i = 1; i < count; i++) {
                strikeOff(entries[i]);
            }
        } catch (RuntimeException | Error failure) {
            objectFailed(locked, failure);
            return 0;
        }
        return count;
    }

    private void strikeOff(CompletionEntry entry) {
        QueuePairHandle pair = lastPair;
        if (pair == null || pair.number() != entry.queuePairNumber) {
            pair = lastPair = device.inventory.pairOf(entry);
        }
        var _ = pair == null ? strikeOffOrphan(entry) : pair.ledgers.onPolled(entry);
    }

    void onPairClosed() {
        lastPair = null;
    }

    private boolean strikeOffOrphan(CompletionEntry entry) {
        return entry.opcode.isReceive()
                && sharedQueues.stream()
                        .anyMatch(shared -> shared.receiveLedger().strike(entry.id));
    }

    void alsoServe(SharedQueueHandle shared) {
        sharedQueues.removeIf(Handle::isClosedHandle);
        sharedQueues.add(shared);
    }

    /** Keeps what a failed driver had in this queue, for the next polls. A suspect may have skipped a flush, so its ledger makes them all. */
    void keepDrained(List<CompletionEntry> entries) {
        for (CompletionEntry entry : entries) {
            QueuePairHandle pair = device.inventory.pairOf(entry);
            if (pair == null || !pair.isSuspect || entry.status != CompletionStatus.WR_FLUSH_ERR) {
                strikeOff(entry);
                salvaged.add(entry);
            }
        }
    }

    /** Prefers a buffer with completions that a handler left when it threw, since those are older than any in the queue. */
    private CompletionBuffer freeBuffer() {
        CompletionBuffer free = null;
        for (CompletionBuffer buffer : buffers) {
            if (buffer.isFree() && (free == null || buffer.leftovers() > 0)) {
                free = buffer;
            }
        }
        if (free == null) {
            free = new CompletionBuffer(capacity);
            buffers = Arrays.copyOf(buffers, buffers.length + 1);
            buffers[buffers.length - 1] = free;
        }
        return free;
    }

    @Override
    public @Nullable Object attachment() {
        return attachment;
    }

    @Override
    public void arm() {
        arm(false);
    }

    @Override
    public void armSolicited() {
        arm(true);
    }

    /** Arming is part of a consumer's loop, so it takes the gate alone unless it must wait for a driver. */
    private void arm(boolean solicitedOnly) {
        slot.require(Capability.COMPLETION_CHANNELS);
        if (channel == null) {
            throw new VerbsException(EINVAL, this + " has no channel to be armed for");
        }
        while (!tryArm(solicitedOnly)) {
            slot.awaitDriver();
        }
        channel.onArmed(this);
    }

    private boolean tryArm(boolean solicitedOnly) {
        Shard locked = lock();
        try {
            requireUsable();
            DriverCompletionQueue current = queue;
            if (current != null) {
                armed = true;
                try {
                    current.arm(solicitedOnly);
                } catch (RuntimeException | Error failure) {
                    objectFailed(locked, failure);
                }
            }
            return current != null;
        } finally {
            locked.gate.unlock();
        }
    }

    /** Returns false if that was known. */
    boolean markOverrun() {
        return !overrun.getAndSet(true);
    }

    void notifyChannel() {
        armed = false;
        requireNonNull(channel).add(this);
    }

    @Override
    public void resize(int newCapacity) {
        resizing(() -> {
            slot.require(Capability.COMPLETION_QUEUE_RESIZE);
            requireCapacity(slot.limits(), newCapacity);
            DriverCompletionQueue current = requireNonNull(queue);
            change(() -> {
                current.resize(newCapacity);
                capacity = current.capacity();
            });
            askedCapacity = newCapacity;
        });
    }

    private static void requireCapacity(Limits limits, int asked) {
        limits.require("a completion queue's capacity", asked, 1, Limit.COMPLETION_QUEUE_CAPACITY);
    }

    @Override
    public DriverCompletionQueue recreate(Rebuild in) {
        requireCapacity(in.limits(), askedCapacity);
        return in.driver().createCompletionQueue(number, askedCapacity, vector, in.rings());
    }

    /** A thread that hangs in a poll may still write to the entries of a buffer that looks free. */
    @Override
    public void onRenewed() {
        buffers = Stream.of(buffers)
                .filter(buffer -> !buffer.isFree() || buffer.leftovers() > 0)
                .toArray(CompletionBuffer[]::new);
        notifyIfArmed();
    }

    /** Has a sleeping consumer poll, and arm the queue again. */
    void notifyIfArmed() {
        if (armed) {
            requireNonNull(channel).add(this);
        }
    }

    @Override
    void repoint(@Nullable DriverObject object) {
        queue = (DriverCompletionQueue) object;
        // A consumer may have armed the queue, polled nothing because it was parked, and gone to sleep with completions
        // in it.
        if (object != null && polledWhileParked) {
            polledWhileParked = false;
            notifyIfArmed();
        }
    }

    @Override
    @Nullable
    DriverObject current() {
        return queue;
    }

    @Override
    void unlist() {
        device.inventory.completionQueues.remove(number);
    }

    @Override
    public String toString() {
        return "completion queue " + number + " of " + device.card.name();
    }
}

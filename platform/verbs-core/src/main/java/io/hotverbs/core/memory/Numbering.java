package io.hotverbs.core.memory;

import static io.hotverbs.verbs.Errno.ENOMEM;

import io.hotverbs.core.driver.Limits;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.MultiQueueLink;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one kind on a device, under random numbers: a peer cannot guess one, and a stale packet or key is unlikely to find
 * a new object under an old number. One thread at a time changes it, while any thread may look a number up without a lock.
 */
public final class Numbering<T> {
    /** InfiniBand reserves the lowest queue pair numbers for management, and Omni-Path some above 2<sup>23</sup>. */
    private static final int FIRST = 8;

    private static final int END = 1 << 23;
    private static final int MIN_SLOTS = 16;

    /** A removed object leaves an entry without one, so that a lookup which is probing past it goes on. */
    private record Entry<T>(int number, @Nullable T object) {}

    private final Limit limit;
    private final RandomGenerator random;
    private volatile AtomicReferenceArray<@Nullable Entry<T>> slots = new AtomicReferenceArray<>(MIN_SLOTS);
    private int usedSlots;
    private int size;

    public Numbering(Limit limit, RandomGenerator random) {
        this.limit = limit;
        this.random = random;
    }

    /** Gives an unused number to {@code factory} and keeps what that makes, or throws {@code ENOMEM} at the limit. */
    public <U extends T> U add(Limits limits, IntFunction<U> factory) {
        int number = draw(limits);
        return put(number, factory.apply(number));
    }

    /** Returns an unused number, or throws {@code ENOMEM} at the limit. */
    public int draw(Limits limits) {
        return draw(limits, FIRST, END);
    }

    /** As {@link #draw(Limits)}, for a number that steers packets to one of a link's queues. With one queue, any does. */
    public int drawOnQueue(Limits limits, int queue, int queues) {
        int numbers = queues == 1 ? END : 1 << MultiQueueLink.QUEUE_SHIFT;
        return draw(limits, Math.max(FIRST, queue * numbers), (queue + 1) * numbers);
    }

    private int draw(Limits limits, int first, int end) {
        limits.requireRoom(size, limit);
        if (size > (end - first) / 2) {
            throw new VerbsException(ENOMEM, "the numbers for " + limit + " are used up at " + size);
        }
        int number;
        do {
            number = random.nextInt(first, end);
        } while (get(number) != null);
        return number;
    }

    /** Keeps an object under a number that has just been drawn, and returns it. */
    public <U extends T> U put(int number, U object) {
        if (2 * ++usedSlots > slots.length()) {
            rebuild();
        }
        slots.set(slotOf(slots, number), new Entry<>(number, object));
        size++;
        return object;
    }

    private void rebuild() {
        var next = new AtomicReferenceArray<@Nullable Entry<T>>(Math.max(MIN_SLOTS, Integer.highestOneBit(size) * 8));
        for (int slot = 0; slot < slots.length(); slot++) {
            Entry<T> entry = slots.get(slot);
            if (entry != null && entry.object != null) {
                next.set(slotOf(next, entry.number), entry);
            }
        }
        usedSlots = size + 1;
        slots = next;
    }

    /** Returns the slot that has the number, or the free one in which it belongs. The numbers are random, so they need no hash. */
    private int slotOf(AtomicReferenceArray<@Nullable Entry<T>> table, int number) {
        int mask = table.length() - 1;
        int slot = number & mask;
        for (Entry<T> entry = table.get(slot); entry != null && entry.number != number; entry = table.get(slot)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    public @Nullable T get(int number) {
        AtomicReferenceArray<@Nullable Entry<T>> table = slots;
        // A slot that was free a moment ago may have been given to another number.
        Entry<T> entry = table.get(slotOf(table, number));
        return entry != null && entry.number == number ? entry.object : null;
    }

    public int size() {
        return size;
    }

    public void remove(int number) {
        if (get(number) != null) {
            slots.set(slotOf(slots, number), new Entry<>(number, null));
            size--;
        }
    }
}

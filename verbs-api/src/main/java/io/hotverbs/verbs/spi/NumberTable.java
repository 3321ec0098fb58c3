package io.hotverbs.verbs.spi;

import org.jspecify.annotations.Nullable;

/**
 * Objects by number, for the data path: a lookup allocates nothing, and usually takes one probe if the numbers are
 * random or consecutive. It is not thread-safe.
 *
 * @param <T> the type of the objects
 */
public final class NumberTable<T> {
    private int[] numbers = new int[16];
    private @Nullable Object[] objects = new Object[16];
    private int size;

    /** Creates an empty table. */
    public NumberTable() {}

    /** Returns how many objects the table holds. */
    public int size() {
        return size;
    }

    /** Returns the object with this number, or null. */
    @SuppressWarnings("unchecked") // put() accepts only a T
    public @Nullable T get(int number) {
        int home = homeOf(number);
        return (T) objects[numbers[home] == number && objects[home] != null ? home : slotOf(number)];
    }

    /** Adds an object, or replaces the one that has this number. */
    public void put(int number, T object) {
        if (get(number) == null && ++size * 2 > objects.length) {
            grow();
        }
        place(number, object);
    }

    /** Removes the object with this number, if there is one. */
    public void remove(int number) {
        int slot = slotOf(number);
        if (objects[slot] == null) {
            return;
        }
        objects[slot] = null;
        size--;
        // Those that follow may have probed past this slot, so they are placed again.
        int mask = objects.length - 1;
        for (slot = (slot + 1) & mask; objects[slot] != null; slot = (slot + 1) & mask) {
            Object displaced = objects[slot];
            objects[slot] = null;
            place(numbers[slot], displaced);
        }
    }

    private int homeOf(int number) {
        return (number * 0x9e3779b9) >>> Integer.numberOfLeadingZeros(numbers.length - 1);
    }

    private int slotOf(int number) {
        int mask = objects.length - 1;
        int slot = homeOf(number);
        while (numbers[slot] != number && objects[slot] != null) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void place(int number, @Nullable Object object) {
        int slot = slotOf(number);
        numbers[slot] = number;
        objects[slot] = object;
    }

    private void grow() {
        int[] oldNumbers = numbers;
        @Nullable Object[] oldObjects = objects;
        numbers = new int[2 * oldNumbers.length];
        objects = new Object[numbers.length];
        for (int slot = 0; slot < oldNumbers.length; slot++) {
            if (oldObjects[slot] != null) {
                place(oldNumbers[slot], oldObjects[slot]);
            }
        }
    }
}

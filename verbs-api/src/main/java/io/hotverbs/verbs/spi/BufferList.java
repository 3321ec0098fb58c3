package io.hotverbs.verbs.spi;

import java.util.Arrays;

/** A reusable list of scatter/gather entries ({@code ibv_sge}). It allocates only to grow past its largest size so far. */
public final class BufferList {
    private static final int WORDS = 3;

    // Nearly every list has one entry, which is quicker to reach in fields.
    private int firstKey;
    private long firstAddress;
    private long firstLength;

    private long[] others = {};
    private int size;
    private long totalLength;

    /** Creates an empty list. */
    public BufferList() {}

    /** Empties the list. */
    public void clear() {
        size = 0;
        totalLength = 0;
    }

    /** Appends an entry. */
    public void add(int key, long address, long length) {
        if (size == 0) {
            firstKey = key;
            firstAddress = address;
            firstLength = length;
        } else {
            addOther(key, address, length);
        }
        size++;
        totalLength += length;
    }

    private void addOther(int key, long address, long length) {
        int at = (size - 1) * WORDS;
        if (at == others.length) {
            others = Arrays.copyOf(others, 2 * at + WORDS);
        }
        others[at] = key;
        others[at + 1] = address;
        others[at + 2] = length;
    }

    /** Returns the number of entries. */
    public int size() {
        return size;
    }

    /** Returns the sum of the entries' lengths. */
    public long totalLength() {
        return totalLength;
    }

    /** Returns an entry's local key. */
    public int key(int entry) {
        return entry == 0 ? firstKey : (int) others[(entry - 1) * WORDS];
    }

    /** Returns an entry's address. */
    public long address(int entry) {
        return entry == 0 ? firstAddress : others[(entry - 1) * WORDS + 1];
    }

    /** Returns an entry's length. */
    public long length(int entry) {
        return entry == 0 ? firstLength : others[(entry - 1) * WORDS + 2];
    }
}

package io.hotverbs.provider.hip08.abi;

/** The bits {@code high} down to {@code low} of an entry. They lie within one of its 64-bit words. */
public record Field(String name, int high, int low) {

    static Field bit(String name, int position) {
        return new Field(name, position, position);
    }

    /** Cuts a value to the field's width, and moves it to its place in its word. */
    public long pack(long value) {
        return (value & mask()) << low;
    }

    public long pack(boolean value) {
        return pack(value ? 1 : 0);
    }

    public long unpack(long word) {
        return (word >>> low) & mask();
    }

    public boolean isSetIn(long word) {
        return unpack(word) != 0;
    }

    /** Returns the counter that the field holds the low bits of, given a value that the counter has not gone below. */
    public int widen(long word, int atLeast) {
        return atLeast + (int) ((unpack(word) - atLeast) & mask());
    }

    int wordOffset() {
        return low / Long.SIZE * Long.BYTES;
    }

    private long mask() {
        return -1L >>> (Long.SIZE - 1 - high + low);
    }
}

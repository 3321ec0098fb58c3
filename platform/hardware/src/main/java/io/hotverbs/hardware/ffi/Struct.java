package io.hotverbs.hardware.ffi;

import java.lang.foreign.Arena;

/**
 * A C structure. A test compares each one in a static field, and so its fields and the constants, with the C headers.
 *
 * @param bytes its size, or 0 if only the library allocates it
 */
public record Struct(String name, long bytes) {
    /** Returns the address of a zeroed one. */
    public long allocate(Arena arena) {
        return arena.allocate(bytes, Long.BYTES).address();
    }

    /** {@code member} is written as in C, with dots. */
    public Field field(String member, long offset, int size) {
        return new Field(this, member, offset, size);
    }
}

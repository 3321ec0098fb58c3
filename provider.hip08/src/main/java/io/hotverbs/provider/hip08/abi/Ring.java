package io.hotverbs.provider.hip08.abi;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Equal entries in memory that the adapter can reach. A counter names the entry in its slot modulo the depth. */
public final class Ring {

    public final MemorySegment memory;
    public final int depth;
    public final int entryBytes;

    /** The same bytes. The compiler makes less code of this kind of access. */
    private final ByteBuffer bytes;

    public Ring(MemorySegment buffer, long offset, int depth, int entryBytes) {
        this.memory = buffer.asSlice(offset, (long) depth * entryBytes);
        this.bytes = memory.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        this.depth = depth;
        this.entryBytes = entryBytes;
    }

    public int slot(int counter) {
        return counter & (depth - 1);
    }

    /** Returns the offset of an entry, by which the other methods name it. */
    public int at(int counter) {
        return slot(counter) * entryBytes;
    }

    /** Returns the owner bit that marks an entry as written: set on the first lap, and on every second after it. */
    public boolean ownerBit(int counter) {
        return (counter & depth) == 0;
    }

    public long get(int at, Field field) {
        return field.unpack(word(at, field));
    }

    /** Leaves all other bits as they are. */
    public void set(int at, Field field, long value) {
        setWord(at, field, (word(at, field) & ~field.pack(-1)) | field.pack(value));
    }

    public void set(int at, Field field, boolean value) {
        set(at, field, value ? 1 : 0);
    }

    /** Returns the whole word that a field is in. */
    public long word(int at, Field field) {
        return bytes.getLong(at + field.wordOffset());
    }

    public void setWord(int at, Field field, long word) {
        bytes.putLong(at + field.wordOffset(), word);
    }

    /** Reads from a ring whose entries are 32-bit numbers. */
    public int number(int counter) {
        return bytes.getInt(at(counter));
    }

    public void setNumber(int counter, int number) {
        bytes.putInt(at(counter), number);
    }

    public MemorySegment entry(int counter) {
        return memory.asSlice(at(counter), entryBytes);
    }
}

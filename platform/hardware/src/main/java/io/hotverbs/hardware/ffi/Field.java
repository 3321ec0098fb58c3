package io.hotverbs.hardware.ffi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.hotverbs.verbs.Gid;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** A member of a structure, reached by the structure's address. As a record in a static field, it compiles to one load or store. */
public record Field(Struct owner, String member, long offset, int bytes) {
    @SuppressWarnings("restricted")
    private static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final ValueLayout.OfLong NETWORK_LONG = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    /** Returns memory that C owns. */
    public static MemorySegment at(long address, long length) {
        return MEMORY.asSlice(address, length);
    }

    /** Converts between this machine's byte order and the network's. */
    public static int networkOrder(int value) {
        return ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? value : Integer.reverseBytes(value);
    }

    public long addressIn(long struct) {
        return struct + offset;
    }

    /** Reads it as unsigned. */
    public long get(long struct) {
        long at = addressIn(struct);
        return switch (bytes) {
            case Byte.BYTES -> Byte.toUnsignedLong(MEMORY.get(JAVA_BYTE, at));
            case Short.BYTES -> Short.toUnsignedLong(MEMORY.get(JAVA_SHORT_UNALIGNED, at));
            case Integer.BYTES -> Integer.toUnsignedLong(MEMORY.get(JAVA_INT_UNALIGNED, at));
            default -> MEMORY.get(JAVA_LONG_UNALIGNED, at);
        };
    }

    public int getInt(long struct) {
        return (int) get(struct);
    }

    public void set(long struct, long value) {
        long at = addressIn(struct);
        switch (bytes) {
            case Byte.BYTES -> MEMORY.set(JAVA_BYTE, at, (byte) value);
            case Short.BYTES -> MEMORY.set(JAVA_SHORT_UNALIGNED, at, (short) value);
            case Integer.BYTES -> MEMORY.set(JAVA_INT_UNALIGNED, at, (int) value);
            default -> MEMORY.set(JAVA_LONG_UNALIGNED, at, value);
        }
    }

    /** Reads up to four bytes that are in the network's order. */
    public int getBigEndian(long struct) {
        int value = 0;
        for (int i = 0; i < bytes; i++) {
            value = (value << Byte.SIZE) | Byte.toUnsignedInt(MEMORY.get(JAVA_BYTE, addressIn(struct) + i));
        }
        return value;
    }

    public void setBigEndian(long struct, int value) {
        for (int i = 0; i < bytes; i++) {
            MEMORY.set(JAVA_BYTE, addressIn(struct) + i, (byte) (value >>> (Byte.SIZE * (bytes - 1 - i))));
        }
    }

    public Gid getGid(long struct) {
        return new Gid(
                MEMORY.get(NETWORK_LONG, addressIn(struct)), MEMORY.get(NETWORK_LONG, addressIn(struct) + Long.BYTES));
    }

    public void setGid(long struct, Gid gid) {
        MEMORY.set(NETWORK_LONG, addressIn(struct), gid.high());
        MEMORY.set(NETWORK_LONG, addressIn(struct) + Long.BYTES, gid.low());
    }
}

package io.hotverbs.examples.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Optional;

/** The layout of the table. A READ can overlap an update, so each slot has a checksum by which the reader can tell. */
record Slot(String key, String value) {
    static final int BYTES = 256;
    static final Slot EMPTY = new Slot("", "");

    private static final int ROOM = BYTES - Integer.BYTES - 2;

    /** Returns where a key is looked for at each try. */
    static long offsetOf(String key, int attempt, long tableBytes) {
        return Math.floorMod((long) key.hashCode() + attempt, tableBytes / BYTES) * BYTES;
    }

    /** Returns nothing if the bytes are of two versions. */
    static Optional<Slot> readFrom(MemorySegment memory) {
        ByteBuffer in = memory.asByteBuffer();
        return in.getInt() == checksumOf(in.slice()) ? Optional.of(new Slot(text(in), text(in))) : Optional.empty();
    }

    private static String text(ByteBuffer in) {
        byte[] bytes = new byte[Byte.toUnsignedInt(in.get())];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }

    void writeTo(MemorySegment memory) {
        byte[] keyBytes = key.getBytes(UTF_8);
        byte[] valueBytes = value.getBytes(UTF_8);
        if (keyBytes.length + valueBytes.length > ROOM) {
            throw new IllegalArgumentException("a key and its value have at most " + ROOM + " bytes together");
        }
        ByteBuffer out = ByteBuffer.allocate(BYTES)
                .putInt(0)
                .put((byte) keyBytes.length)
                .put(keyBytes)
                .put((byte) valueBytes.length)
                .put(valueBytes);
        out.putInt(0, checksumOf(out.position(Integer.BYTES)));
        memory.copyFrom(MemorySegment.ofArray(out.array()));
    }

    private static int checksumOf(ByteBuffer content) {
        var checksum = new java.util.zip.CRC32C();
        checksum.update(content);
        return (int) checksum.getValue();
    }
}

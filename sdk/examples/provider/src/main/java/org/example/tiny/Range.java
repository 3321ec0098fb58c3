package org.example.tiny;

import java.nio.ByteBuffer;

/** Bytes under a key. */
record Range(int key, long address, int length) {
    void write(ByteBuffer out) {
        out.putInt(key).putLong(address).putInt(length);
    }

    static Range read(ByteBuffer in) {
        return new Range(in.getInt(), in.getLong(), in.getInt());
    }
}

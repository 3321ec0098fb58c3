package io.hotverbs.traffic.file;

import java.nio.ByteBuffer;

/** The bytes that a stream sends. */
public interface Source extends AutoCloseable {
    /** Stands for the size of a source that ends by the clock. */
    long UNKNOWN_SIZE = Long.MAX_VALUE;

    /** Puts some bytes into the buffer, or returns false at the end. */
    boolean fill(ByteBuffer buffer);

    /** Returns how much has been read, from 0 to 1. */
    double fraction();

    long size();

    @Override
    default void close() {}
}

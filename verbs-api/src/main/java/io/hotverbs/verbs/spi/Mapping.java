package io.hotverbs.verbs.spi;

import java.lang.foreign.MemorySegment;

/**
 * Registered memory. Its owner may free it at any time, after which access throws {@link IllegalStateException}; a
 * driver reports that as a protection error.
 *
 * @param memory the bytes
 * @param base the address by which requests name the first byte
 */
public record Mapping(MemorySegment memory, long base) {}

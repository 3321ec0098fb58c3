package io.hotverbs.core.device;

import io.hotverbs.verbs.spi.Mapping;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one key allows. The key is the entry's number above a low byte, which changes with each bind or registration. */
final class Key {
    static final int NUMBER_SHIFT = 8;

    private static final int LOW_BYTE = (1 << NUMBER_SHIFT) - 1;

    enum Kind {
        REGION,
        FAST_REGION,
        WINDOW_1,
        WINDOW_2
    }

    /** The memory of a fast registration that has been posted and has not run. The ticket tells it from a later one with the same key. */
    record Staged(long ticket, Mapping mapping) {}

    final Kind kind;
    final Map<Integer, Staged> staged;
    int value;
    int domain;

    /** Null while the key opens nothing. */
    @Nullable
    Mapping mapping;

    /** The only queue pair that it serves, or 0 for all of its domain. */
    int queuePair;

    /** How many windows are bound to this region. */
    int windows;

    private long start;
    private long length;
    private int access;
    private @Nullable Key region;

    Key(Kind kind, int value, int domain) {
        this.kind = kind;
        this.value = value;
        this.domain = domain;
        this.staged = kind == Kind.FAST_REGION ? new HashMap<>() : Map.of();
    }

    static int after(int key) {
        return (key & ~LOW_BYTE) | ((key + 1) & LOW_BYTE);
    }

    boolean isWindow() {
        return kind == Kind.WINDOW_1 || kind == Kind.WINDOW_2;
    }

    void map(Mapping memory, int rights) {
        mapping = memory;
        start = memory.base();
        length = memory.memory().byteSize();
        access = rights;
    }

    void bind(Key to, long address, long size, int rights) {
        region = to;
        to.windows++;
        mapping = to.mapping;
        start = address;
        length = size;
        access = rights;
    }

    void revoke() {
        if (region != null) {
            region.windows--;
        }
        region = null;
        mapping = null;
        queuePair = 0;
    }

    boolean allows(long address, long size, int rights) {
        long offset = address - start;
        return mapping != null && (access & rights) == rights && offset >= 0 && size >= 0 && size <= length - offset;
    }
}

package io.hotverbs.core.memory;

import io.hotverbs.verbs.spi.Mapping;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one key allows. The key is the entry's number above a low byte, which changes with each bind or registration. */
public final class Key {
    static final int NUMBER_SHIFT = 8;

    private static final int LOW_BYTE = (1 << NUMBER_SHIFT) - 1;

    public enum Kind {
        REGION,
        FAST_REGION,
        WINDOW_1,
        WINDOW_2
    }

    /** The memory of a fast registration that has been posted and has not run. The ticket tells it from a later one with the same key. */
    record Staged(long ticket, Mapping mapping) {}

    final Kind kind;
    final Map<Integer, Staged> staged;
    private long tickets;
    int value;
    int domain;

    /** Null while the key gives access to no memory. */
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

    /** Returns the key that follows with the same number. */
    public static int after(int key) {
        return (key & ~LOW_BYTE) | ((key + 1) & LOW_BYTE);
    }

    public int value() {
        return value;
    }

    public int domain() {
        return domain;
    }

    public void moveToDomain(int number) {
        domain = number;
    }

    public int boundWindows() {
        return windows;
    }

    /** Keeps memory for a fast registration that is about to be posted, and returns the ticket that the request must carry. */
    public long stage(int nextKey, Mapping memory) {
        staged.put(nextKey, new Staged(++tickets, memory));
        return tickets;
    }

    boolean isWindow() {
        return kind == Kind.WINDOW_1 || kind == Kind.WINDOW_2;
    }

    public void map(Mapping memory, int rights) {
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

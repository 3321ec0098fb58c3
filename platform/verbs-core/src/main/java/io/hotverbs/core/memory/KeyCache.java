package io.hotverbs.core.memory;

import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Mapping;
import org.jspecify.annotations.Nullable;

/** One shard's way to the {@link KeyTable}, with the regions that it has used lately. */
public final class KeyCache {
    private static final int SLOTS = 256;

    private final KeyTable table;
    private final Runnable holdChangingKeys;

    /** Plain regions, by the low bits of their numbers. A closed one need not be evicted, since it allows nothing. */
    private final @Nullable Key[] recent = new Key[SLOTS];

    public KeyCache(KeyTable table, Runnable holdChangingKeys) {
        this.table = table;
        this.holdChangingKeys = holdChangingKeys;
    }

    /** Implements {@link Host#translate}. */
    public @Nullable Mapping translate(int value, int domain, int queuePair, long address, long length, int access) {
        Key known = recent[slotOf(value)];
        return known != null && known.value == value && known.domain == domain && known.allows(address, length, access)
                ? known.mapping
                : lookUp(value, domain, queuePair, address, length, access);
    }

    private @Nullable Mapping lookUp(int value, int domain, int queuePair, long address, long length, int access) {
        Key key = table.findByNumber(value, domain);
        if (key == null) {
            return null;
        }
        if (key.kind == Key.Kind.REGION) {
            recent[slotOf(value)] = key;
        } else {
            holdChangingKeys.run();
        }
        return KeyTable.check(key, value, queuePair, address, length, access);
    }

    private static int slotOf(int value) {
        return (value >>> Key.NUMBER_SHIFT) & (SLOTS - 1);
    }
}

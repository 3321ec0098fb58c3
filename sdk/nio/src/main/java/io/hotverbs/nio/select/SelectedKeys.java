package io.hotverbs.nio.select;

import java.nio.channels.SelectionKey;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A selector's selected keys, which its user can remove but not add. */
final class SelectedKeys extends AbstractSet<SelectionKey> {
    /** Linked, so that going through it costs nothing for the keys that it once had. */
    private final Set<SelectionKey> keys = new LinkedHashSet<>();

    /** Notes that a key is ready, and returns whether that is news. */
    boolean select(MixedKey key, int readyOps) {
        int known = keys.add(key) ? 0 : key.readyOps;
        key.readyOps = known | readyOps;
        return (readyOps & ~known) != 0;
    }

    @Override
    public Iterator<SelectionKey> iterator() {
        return keys.iterator();
    }

    @Override
    public int size() {
        return keys.size();
    }

    @Override
    public boolean contains(@Nullable Object key) {
        return keys.contains(key);
    }

    @Override
    public boolean remove(@Nullable Object key) {
        return keys.remove(key);
    }

    @Override
    public void clear() {
        keys.clear();
    }
}

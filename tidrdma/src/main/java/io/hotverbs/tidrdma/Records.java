package io.hotverbs.tidrdma;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A short queue whose elements are used again, so that none is garbage. */
final class Records<T extends Records.Saved> {

    /** An element, which a checkpoint can hold. */
    interface Saved {

        void checkpoint(ByteBuffer out);

        void restore(ByteBuffer in);
    }

    /** The queue, oldest first, and after it the spares. */
    private final List<T> elements = new ArrayList<>();

    private final Supplier<T> factory;
    private int size;

    Records(Supplier<T> factory) {
        this.factory = factory;
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    T get(int place) {
        return elements.get(place);
    }

    T oldest() {
        return elements.getFirst();
    }

    /** Returns what {@link #add} will append. It holds whatever it held last. */
    T spare() {
        if (size == elements.size()) {
            elements.add(factory.get());
        }
        return elements.get(size);
    }

    T add() {
        T added = spare();
        size++;
        return added;
    }

    void removeOldest() {
        elements.add(elements.removeFirst());
        size--;
    }

    void keepOldest(int count) {
        size = count;
    }

    void checkpoint(ByteBuffer out) {
        out.put((byte) size);
        for (int place = 0; place < size; place++) {
            get(place).checkpoint(out);
        }
    }

    void restore(ByteBuffer in) {
        for (int left = in.get(); left > 0; left--) {
            add().restore(in);
        }
    }
}

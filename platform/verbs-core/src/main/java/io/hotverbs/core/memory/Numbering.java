package io.hotverbs.core.memory;

import io.hotverbs.core.driver.Limits;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.spi.NumberTable;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one kind on a device, under random numbers: a peer cannot guess one, and a stale packet or key is
 * unlikely to find a new object under an old number.
 */
public final class Numbering<T> {
    /** InfiniBand reserves the lowest queue pair numbers for management, and Omni-Path some above 2<sup>23</sup>. */
    private static final int FIRST = 8;

    private static final int END = 1 << 23;

    private final NumberTable<T> objects = new NumberTable<>();
    private final Limit limit;
    private final RandomGenerator random;

    public Numbering(Limit limit, RandomGenerator random) {
        this.limit = limit;
        this.random = random;
    }

    /** Gives an unused number to {@code factory} and keeps what that makes, or throws {@code ENOMEM} at the limit. */
    public <U extends T> U add(Limits limits, IntFunction<U> factory) {
        limits.requireRoom(objects.size(), limit);
        int number;
        do {
            number = random.nextInt(FIRST, END);
        } while (objects.get(number) != null);
        U object = factory.apply(number);
        objects.put(number, object);
        return object;
    }

    public @Nullable T get(int number) {
        return objects.get(number);
    }

    public int size() {
        return objects.size();
    }

    public void remove(int number) {
        objects.remove(number);
    }
}

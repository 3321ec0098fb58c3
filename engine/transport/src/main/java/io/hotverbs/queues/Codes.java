package io.hotverbs.queues;

import java.util.Arrays;
import java.util.function.ToIntFunction;

/** Rings hold the libibverbs numbers of constants, which stay the same when an enum grows. */
final class Codes {
    private Codes() {}

    /** Returns the constants in an array that their one-byte codes index. */
    static <T> T[] table(T[] constants, ToIntFunction<T> code) {
        T[] table = Arrays.copyOf(constants, 256);
        for (T constant : constants) {
            table[code.applyAsInt(constant)] = constant;
        }
        return table;
    }
}

package org.example.tiny;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.spi.Opcode;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Finds constants by their codes, which unlike ordinals are the same in every release. */
final class Codes {
    private Codes() {}

    static Opcode opcode(int code) {
        return find(Opcode.values(), Opcode::code, code);
    }

    static CompletionOpcode completion(int code) {
        return find(CompletionOpcode.values(), CompletionOpcode::code, code);
    }

    static CompletionStatus status(int code) {
        return find(CompletionStatus.values(), CompletionStatus::code, code);
    }

    static QueuePairState state(int code) {
        return find(QueuePairState.values(), QueuePairState::code, code);
    }

    private static <T> T find(T[] constants, ToIntFunction<T> codeOf, int code) {
        return Stream.of(constants)
                .filter(constant -> codeOf.applyAsInt(constant) == code)
                .findAny()
                .orElseThrow();
    }
}

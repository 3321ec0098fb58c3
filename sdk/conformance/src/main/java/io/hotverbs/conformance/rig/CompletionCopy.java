package io.hotverbs.conformance.rig;

import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Waits.await;

import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A copy of a {@link Completion}, which outlives its handler. */
public record CompletionCopy(
        long id,
        CompletionStatus status,
        int pair,
        @Nullable Details details) {
    /** What only a success has. */
    public record Details(
            CompletionOpcode opcode,
            long length,
            Optional<Integer> immediate,
            Optional<Integer> invalidatedKey,
            int sourcePair,
            boolean hasRoutingHeader) {

        public Details expectLength(long bytes) {
            expectEqual("the length in the completion", length, bytes);
            return this;
        }

        public void expectImmediate(Optional<Integer> value) {
            expectEqual("the immediate data", immediate, value);
        }
    }

    public static CompletionCopy of(Completion entry) {
        return new CompletionCopy(
                entry.id(), entry.status(), entry.queuePairNumber(), entry.succeeded() ? detailsOf(entry) : null);
    }

    private static Details detailsOf(Completion entry) {
        return new Details(
                entry.opcode(),
                entry.length(),
                entry.hasImmediate() ? Optional.of(entry.immediate()) : Optional.empty(),
                entry.hasInvalidatedKey() ? Optional.of(entry.invalidatedKey()) : Optional.empty(),
                entry.sourceQueuePair(),
                entry.hasRoutingHeader());
    }

    /** Waits for the oldest entry of a queue. */
    public static CompletionCopy next(CompletionQueue queue) {
        List<CompletionCopy> seen = new ArrayList<>();
        await("a completion", () -> queue.poll(1, entry -> seen.add(of(entry))) > 0);
        expectEqual("the number of entries from a poll for one", seen.size(), 1);
        return seen.getFirst();
    }

    public static List<CompletionCopy> next(CompletionQueue queue, int count) {
        return Stream.generate(() -> next(queue)).limit(count).toList();
    }
}

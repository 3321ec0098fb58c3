package io.hotverbs.provider.hfi1;

import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.INLINE;

import io.hotverbs.transport.Marks;
import io.hotverbs.transport.Qp;
import io.hotverbs.transport.WorkQueues;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import java.util.stream.IntStream;

/** Fast registration and invalidation, which take effect as they are posted where that can be done. */
final class LocalOperations {

    /** Behind more requests than this, an operation takes its turn, rather than have all of them looked at. */
    private static final int MOST_EXAMINED = 64;

    private LocalOperations() {}

    /** Returns whether the key has been changed. If not, that is tried when all earlier requests have completed. */
    static boolean runAtPost(WorkRequest operation, Qp qp, WorkQueues queues, int oldest) {
        boolean fenced = operation.opcode == Opcode.LOCAL_INVALIDATE && operation.has(FENCE);
        if (fenced || qp.state() != QueuePairState.RTS || queues.sendHead() - oldest > MOST_EXAMINED) {
            return false;
        }
        var earlier = new WorkRequest();
        for (int index = oldest; index != queues.sendHead(); index++) {
            queues.readSend(index, earlier);
            if (earlier.opcode.changesKey() ? (earlier.flags & Marks.DONE) == 0 : uses(earlier, operation.immediate)) {
                return false;
            }
        }
        return qp.dma().changeKey(operation) == CompletionStatus.SUCCESS;
    }

    /** A real request holds its regions from its post on. Here it needs their keys until it has completed. */
    private static boolean uses(WorkRequest request, int key) {
        return !request.has(INLINE)
                && IntStream.range(0, request.buffers.size()).anyMatch(entry -> request.buffers.key(entry) == key);
    }
}

package io.hotverbs.conformance.rig;

import static io.hotverbs.verbs.CompletionOpcode.RECEIVE;
import static io.hotverbs.verbs.CompletionOpcode.SEND;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.RemoteRegion;

/** Two queue pairs that are connected to each other. As a rule {@code near} asks and {@code far} responds. */
public record ConnectedEnds(End near, End far) {
    private static final long MARKER = 0x6d61726b;

    public static ConnectedEnds between(End near, End far) {
        return between(near, far, QueuePairAttributes.NONE);
    }

    public static ConnectedEnds between(End near, End far, QueuePairAttributes overrides) {
        near.pair.connect(far.pair.endpoint(), overrides);
        far.pair.connect(near.pair.endpoint(), overrides);
        return new ConnectedEnds(near, far);
    }

    /** Runs an operation on a word of the far side's memory, and expects its status. */
    public void access(Operation operation, RemoteRegion target, long offset, CompletionStatus status) {
        operation.post(near.pair, near.region, 0, target, offset);
        near.completes(1, status);
    }

    /** Runs an operation with a given local word, and expects its status. */
    public void useLocally(Operation operation, MemoryRegion local, long offset, CompletionStatus status) {
        if (operation == Operation.SEND) {
            far.receive(1);
        }
        operation.post(near.pair, local, offset, far.buffer.remote, 0);
        near.completes(1, status);
    }

    /** Sends an empty message and expects it next on both sides, which shows that nothing else was on its way. */
    public void passMarker() {
        far.receive(MARKER);
        near.send(MARKER, 0, 0, SIGNALED);
        near.succeeds(MARKER, SEND);
        far.succeeds(MARKER, RECEIVE).expectLength(0);
    }
}

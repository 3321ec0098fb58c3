package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePairType;
import java.util.ArrayList;
import java.util.List;

/** One direction of a connection: its requests, the memory that they aim at, and how far they have come. */
final class Flow {
    final QueuePairType type;
    final Machine requester;
    final Machine responder;
    final Mtu mtu;
    final int depth;
    final int mostBuffers;
    final int inlineBytes;
    final Inbox inbox;
    final TargetModel target;
    final List<Request> requests = new ArrayList<>();

    /** The requests that reach the responder and take a receive there. */
    final List<Request> messages = new ArrayList<>();

    /** The request that must fail, if there is one. All after it are flushed. */
    Request doomed;

    /** Whether a provider's fault has put a queue pair of its connection in the error state, so that any request may be flushed. */
    boolean isBroken;

    int posted;
    int completed;

    private final String name;

    Flow(int connection, QueuePairType type, Machine requester, Inbox inbox, Mtu mtu, int targetBytes, Dice dice) {
        this.type = type;
        this.requester = requester;
        this.responder = inbox.machine;
        this.inbox = inbox;
        this.mtu = mtu;
        name = type + " " + connection + " from " + requester;
        depth = requester.within(Limit.QUEUE_DEPTH, dice.oneOf(1, 3, 8, 32, 32));
        mostBuffers = requester.within(Limit.BUFFERS_PER_REQUEST, dice.between(1, 4));
        inlineBytes = requester.within(Limit.INLINE_BYTES, dice.oneOf(0, 64, 300));
        target = new TargetModel(responder.memory, targetBytes);
    }

    boolean isReliable() {
        return type == QueuePairType.RC;
    }

    /** Returns how far into its receive a message starts. */
    int headerBytes() {
        return type == QueuePairType.UD ? Destination.HEADER_BYTES : 0;
    }

    boolean failsAtResponder() {
        return doomed != null && doomed.mistake.isRemote();
    }

    /** Requires the target to show {@code request}, unless something that was posted later has covered it. */
    void requireLanded(Request request) {
        byte[] bytes = responder.memory.actual(List.of(request.target));
        target.requireHeld(request.target, bytes, request.index + 1, posted, request);
    }

    @Override
    public String toString() {
        return name;
    }
}

package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairState;
import java.util.concurrent.atomic.AtomicReference;

/** A queue pair, with the flow that leaves it, the flow that reaches it, and their referees. */
final class End {
    final Flow outgoing;
    final Flow incoming;
    final QueuePair pair;
    final Poster poster;
    final SendReferee sendReferee;
    final ReceiveReferee receiveReferee;

    End(Flow outgoing, Flow incoming, QueuePair pair, QueuePair peer, Coverage coverage) {
        this.outgoing = outgoing;
        this.incoming = incoming;
        this.pair = pair;
        poster = new Poster(outgoing, pair);
        sendReferee = new SendReferee(outgoing, pair, peer, coverage);
        receiveReferee = new ReceiveReferee(incoming, pair, peer, coverage);
    }

    Machine machine() {
        return outgoing.requester;
    }

    boolean isDone() {
        return outgoing.completed == outgoing.requests.size() && !receiveReferee.awaitsMessages();
    }

    /** Moves to SQD, if the device has that state and the pair is in RTS. */
    void drain() {
        if (machine().device.supports(Capability.SEND_QUEUE_DRAIN) && isIn(QueuePairState.RTS)) {
            pair.modify(QueuePairAttributes.moveTo(QueuePairState.SQD));
            sendReferee.onDrain();
        }
    }

    /** No provider trips here, since the verb that follows would wait for a recovery which only this thread can make. */
    private boolean isIn(QueuePairState state) {
        var found = new AtomicReference<QueuePairState>();
        Tripwire.with(false, () -> found.set(pair.state()));
        return found.get() == state;
    }

    void resume() {
        if (isIn(QueuePairState.SQD)) {
            pair.modify(QueuePairAttributes.moveTo(QueuePairState.RTS));
            sendReferee.onResume();
        }
    }

    /** Checks the state that the program has left the pair in, and flushes its spare receives. */
    void stop() {
        resume();
        if (!outgoing.isBroken) {
            Mismatch.requireEqual(finalState(), pair.state(), outgoing, "the final state");
        }
        pair.modify(QueuePairAttributes.moveTo(QueuePairState.ERROR));
    }

    private QueuePairState finalState() {
        if (outgoing.doomed != null) {
            return outgoing.isReliable() ? QueuePairState.ERROR : QueuePairState.SQE;
        }
        return incoming.failsAtResponder() ? QueuePairState.ERROR : QueuePairState.RTS;
    }

    @Override
    public String toString() {
        return "%s (pair %d in %s, %d of %d requests posted, %d completed)"
                .formatted(
                        outgoing,
                        pair.number(),
                        pair.state(),
                        outgoing.posted,
                        outgoing.requests.size(),
                        outgoing.completed);
    }
}

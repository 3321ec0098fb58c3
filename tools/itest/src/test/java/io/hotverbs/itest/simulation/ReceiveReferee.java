package io.hotverbs.itest.simulation;

import static io.hotverbs.itest.simulation.Coverage.Event.SHARED_RECEIVE;
import static io.hotverbs.itest.simulation.Coverage.Event.UC_ARRIVAL;
import static io.hotverbs.itest.simulation.Coverage.Event.UD_ARRIVAL;
import static io.hotverbs.itest.simulation.Coverage.Event.UNRELIABLE_LOSS;
import static io.hotverbs.itest.simulation.Mismatch.require;
import static io.hotverbs.itest.simulation.Mismatch.requireEqual;

import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * Judges the completions of the receives that a flow fills, and its target at the end.
 *
 * <p>RC delivers every message once and in order. So do UC and UD while the network leaves their packets alone and
 * receives last. After a loss they may skip messages, after reordering or delay deliver them in any order, and after
 * duplication more than once. What they deliver is always a whole message.
 */
final class ReceiveReferee {
    private final Flow flow;
    private final QueuePair pair;
    private final QueuePair peer;
    private final Memory memory;
    private final Coverage coverage;
    private final Set<Harm> harms;
    private final BitSet delivered = new BitSet();
    private long lastReceiveId = -1;

    ReceiveReferee(Flow flow, QueuePair pair, QueuePair peer, Coverage coverage) {
        this.flow = flow;
        this.pair = pair;
        this.peer = peer;
        this.coverage = coverage;
        memory = flow.responder.memory;
        harms = flow.isReliable() ? Set.of() : flow.responder.harmsTo(pair);
    }

    boolean awaitsMessages() {
        return flow.isReliable() && !flow.isBroken && delivered.length() < flow.messages.size();
    }

    void judge(Completion completion) {
        Inbox.Receive receive = flow.inbox.take(completion.id(), flow);
        if (flow.isBroken && !completion.succeeded()) {
            judgeFailureAfterFault(completion.status(), receive);
            return;
        }
        require(receive.id() > lastReceiveId, flow, "it took a receive that is older than its last");
        lastReceiveId = receive.id();
        if (completion.succeeded()) {
            judgeArrival(completion, receive);
        } else {
            judgeFailure(completion.status(), receive);
        }
        if (flow.type == QueuePairType.UC && !harms.isEmpty()) {
            // A message that broke off may have left its start here.
            memory.accept(receive.buffers());
        }
    }

    private void judgeArrival(Completion completion, Inbox.Receive receive) {
        boolean filled = completion.opcode() == CompletionOpcode.RECEIVE;
        int end = filled ? (int) completion.length() : 0;
        var arrival = Arrival.of(completion, memory.actual(Span.slice(receive.buffers(), flow.headerBytes(), end)));
        int position = identify(arrival);
        delivered.set(position);
        memory.accept(Span.slice(receive.buffers(), 0, end));
        if (!filled && keepsOrder()) {
            flow.requireLanded(flow.messages.get(position));
        }
        if (flow.type == QueuePairType.UD) {
            requireEqual(peer.number(), completion.sourceQueuePair(), flow, "a datagram's source");
        }
        coverage.countIf(flow.inbox.shared, SHARED_RECEIVE);
        coverage.countIf(flow.type == QueuePairType.UC, UC_ARRIVAL);
        coverage.countIf(flow.type == QueuePairType.UD, UD_ARRIVAL);
    }

    /** Returns the position of the first message that may come now and looks like {@code arrival}. */
    private int identify(Arrival arrival) {
        int next = delivered.length();
        int end = Math.min(harms.isEmpty() ? next + 1 : Integer.MAX_VALUE, flow.messages.size());
        for (int position = keepsOrder() ? next : 0; position < end; position++) {
            Request message = flow.messages.get(position);
            boolean mayCome =
                    message.index < flow.posted && (!delivered.get(position) || harms.contains(Harm.DUPLICATION));
            if (mayCome && arrival.equals(Arrival.of(message))) {
                return position;
            }
        }
        throw new Mismatch(
                flow,
                arrival + " is no message that may come now"
                        + (next < end ? "; the next is " + flow.messages.get(next) : ""));
    }

    private boolean keepsOrder() {
        return harms.isEmpty() || harms.equals(Set.of(Harm.LOSS));
    }

    /** No message may follow. */
    private void judgeFailureAfterFault(CompletionStatus status, Inbox.Receive receive) {
        boolean mayBeTooLong = flow.doomed != null && flow.doomed.mistake == Mistake.SHORT_RECEIVE;
        require(
                status == CompletionStatus.WR_FLUSH_ERR || (mayBeTooLong && status == CompletionStatus.LOC_LEN_ERR),
                flow,
                "a receive ended in " + status);
        lastReceiveId = Long.MAX_VALUE;
        memory.accept(receive.buffers());
    }

    private void judgeFailure(CompletionStatus status, Inbox.Receive receive) {
        require(!flow.inbox.shared, flow, "a shared receive failed");
        requireEqual(QueuePairState.ERROR, pair.state(), flow, "after a receive's " + status + ", the state");
        if (!awaitsMessages()) {
            requireEqual(CompletionStatus.WR_FLUSH_ERR, status, flow, "a spare receive's status");
            return;
        }
        Request message = flow.messages.get(delivered.length());
        boolean tooLong = message.mistake == Mistake.SHORT_RECEIVE;
        requireEqual(
                tooLong ? CompletionStatus.LOC_LEN_ERR : CompletionStatus.SUCCESS,
                status,
                message,
                "its receive's status");
        delivered.set(delivered.length());
        memory.accept(receive.buffers());
    }

    /** Judges what must hold once the network is quiet and the pair has been flushed. */
    void judgeEnd() {
        int expected = Math.min(flow.messages.size(), flow.inbox.total());
        if (flow.isBroken) {
            // A shared receive whose completion was not delivered is back in its queue, with whatever had arrived in
            // it.
            flow.inbox.outstanding().forEach(receive -> memory.accept(receive.buffers()));
        } else if (harms.isEmpty()) {
            requireEqual(expected, delivered.cardinality(), flow, "the number of messages delivered");
        }
        coverage.countIf(delivered.cardinality() < expected, UNRELIABLE_LOSS);
        require(flow.inbox.shared || flow.inbox.outstanding().isEmpty(), flow, "a receive was not flushed");

        boolean allRan = harms.isEmpty() && !flow.isBroken && expected == flow.messages.size();
        int last = flow.target.lastVersion();
        List<Span> target = List.of(flow.target.span);
        flow.target.requireHeld(flow.target.span, memory.actual(target), allRan ? last : 0, last, flow);
        memory.accept(target);
    }
}

package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.QueuePairType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Appends random requests to a flow, runs each on the model, and plans the receives that they need. */
final class FlowWriter {
    final Flow flow;

    private final Dice dice;
    private final List<Verb> verbs;
    private final int signalledPercentage;
    private final int fencedPercentage;
    private int unsignalledInARow;

    FlowWriter(Flow flow, Dice dice) {
        this.flow = flow;
        this.dice = dice;
        verbs = chooseVerbs();
        signalledPercentage = dice.oneOf(10, 60, 100);
        fencedPercentage = flow.isReliable() ? dice.oneOf(0, 20, 60) : 0;
    }

    /** A few verbs get extra weight, since some faults need a run of the same kind. */
    private List<Verb> chooseVerbs() {
        List<Verb> all = new ArrayList<>(List.of(Verb.SEND, Verb.SEND_WITH_IMMEDIATE));
        if (flow.type != QueuePairType.UD) {
            all.addAll(List.of(Verb.WRITE, Verb.WRITE_WITH_IMMEDIATE));
        }
        if (flow.isReliable()) {
            all.addAll(List.of(Verb.READ, Verb.READ));
            if (flow.requester.device.supports(Capability.ATOMICS)) {
                all.addAll(List.of(Verb.COMPARE_AND_SWAP, Verb.FETCH_AND_ADD));
            }
        }
        if (flow.target.span.length() > Scale.SEGMENT_BYTES) {
            all.addAll(Collections.nCopies(12, Verb.WRITE));
            all.addAll(Collections.nCopies(dice.oneOf(0, 8, 24), Verb.READ));
        }
        all.addAll(Collections.nCopies(dice.oneOf(0, 4, 30), dice.oneOf(all)));
        return all;
    }

    /** Adds a request that moves data, through {@code grant} if that is not null and the verb has a target. */
    void addTransfer(Grant grant) {
        Verb verb = dice.oneOf(verbs);
        boolean granted = grant != null && verb.hasTarget();
        Request request = transfer(verb, granted ? grant.span : flow.target.span, 0);
        if (granted) {
            request.grant = grant;
            request.follow(grant.opening);
            grant.latest = request;
            grant.wasRead |= verb == Verb.READ;
        }
        commit(request);
    }

    /** Adds SENDs that can go as a row: short, from one buffer, and neither fenced nor inline. A few are just too long. */
    void addShortSends(int count) {
        for (int left = count; left > 0; left--) {
            Request request = begin(Verb.SEND);
            int length = dice.percent(10) ? dice.between(255, 257) : dice.between(1, 64);
            request.buffers = List.of(flow.requester.memory.allocate(length));
            request.payload = flow.requester.memory.expected(request.buffers);
            request.target = new Span(flow.target.span.offset(), length);
            commit(request);
        }
    }

    void addRemoteInvalidation(Grant grant) {
        Request request = transfer(Verb.SEND_WITH_INVALIDATE, flow.target.span, 0);
        // A READ whose response is lost is asked for again, and then needs the key.
        request.fenced |= grant.wasRead;
        changeKey(request, grant);
    }

    /** Adds a request that opens {@code span} of the opposite flow's target, or revokes the key to it. */
    Request addKeyChange(Verb verb, Grant grant, Span span) {
        Request request = begin(verb);
        request.target = span;
        changeKey(request, grant);
        return request;
    }

    private void changeKey(Request request, Grant grant) {
        request.grant = grant;
        if (grant.latest != null) {
            request.follow(grant.latest);
        }
        grant.latest = request;
        commit(request);
    }

    /** Adds the request that must fail. It uses {@code revoked} only for {@link Mistake#REVOKED_KEY}. */
    Request addDoomed(Mistake mistake, Grant revoked) {
        Verb verb = switch (mistake) {
            case LOCAL_RANGE -> dice.oneOf(verbs);
            case REMOTE_RANGE, WRONG_KEY, REVOKED_KEY -> dice.oneOf(List.of(Verb.WRITE, Verb.READ));
            case MISALIGNED_ATOMIC -> Verb.FETCH_AND_ADD;
            case SHORT_RECEIVE -> Verb.SEND;
        };
        Request request = transfer(verb, mistake == Mistake.REVOKED_KEY ? revoked.span : flow.target.span, 1);
        request.mistake = mistake;
        request.inline &= mistake.isRemote();
        if (mistake == Mistake.REVOKED_KEY) {
            request.grant = revoked;
        } else if (mistake == Mistake.SHORT_RECEIVE) {
            flow.messages.add(request);
            flow.inbox.plan(dice.between(0, request.length() - 1));
        }
        flow.doomed = request;
        commit(request);
        return request;
    }

    /** Ends the flow with a signalled request, and leaves some receives over, or on UC and UD maybe too few. */
    void finish() {
        flow.requests.getLast().signalled = true;
        int receives = dice.between(0, 2);
        if (!flow.isReliable()) {
            receives += dice.percent(80) ? flow.messages.size() : flow.messages.size() / 2;
        }
        for (int i = 0; i < receives; i++) {
            flow.inbox.plan(flow.headerBytes() + flow.target.span.length());
        }
    }

    private Request begin(Verb verb) {
        var request = new Request(flow, flow.requests.size(), verb);
        // A queue that is full of unsignalled requests would stay full.
        request.signalled = unsignalledInARow == flow.depth - 1 || dice.percent(signalledPercentage);
        unsignalledInARow = request.signalled ? 0 : unsignalledInARow + 1;
        return request;
    }

    private Request transfer(Verb verb, Span within, int leastLength) {
        Request request = begin(verb);
        Memory memory = flow.requester.memory;
        request.fenced = dice.percent(fencedPercentage);
        request.immediate = (int) dice.word();
        if (verb.isAtomic()) {
            // Few words, so that atomics build on each other.
            int word = dice.between(0, Math.min(3, within.length() / Long.BYTES - 1));
            request.target = new Span(within.offset() + word * Long.BYTES, Long.BYTES);
            request.buffers = List.of(memory.allocate(Long.BYTES));
            request.operand = dice.word();
            request.compare = dice.percent(70) ? flow.target.word(request.target) : dice.word();
        } else {
            int length = Math.clamp(chooseLength(within.length()), leastLength, within.length());
            int start = dice.between(0, within.length() - length);
            if (within.length() > Scale.SEGMENT_BYTES
                    && (verb == Verb.READ || verb == Verb.WRITE)
                    && dice.percent(80)) {
                length = dice.between(Scale.SEGMENT_BYTES, within.length()) & -Scale.PAGE_BYTES;
                start = dice.between(0, within.length() - length) & -Scale.PAGE_BYTES;
            }
            request.target = new Span(within.offset() + start, length);
            request.buffers = memory.allocateScattered(length, flow.mostBuffers);
            request.payload = memory.expected(request.buffers);
            request.inline = verb != Verb.READ && length <= flow.inlineBytes && dice.percent(50);
        }
        return request;
    }

    private int chooseLength(int most) {
        int nearPacketEnd = dice.between(1, 3) * flow.mtu.bytes() + dice.between(-1, 1);
        return dice.oneOf(0, dice.between(1, 64), nearPacketEnd, dice.between(1, most), dice.between(1, most));
    }

    private void commit(Request request) {
        flow.requests.add(request);
        if (flow.doomed != null) {
            return;
        }
        flow.target.run(request);
        if (request.verb.takesReceive()) {
            flow.messages.add(request);
            if (flow.isReliable()) {
                flow.inbox.plan(receiveLength(request));
            }
        }
    }

    private int receiveLength(Request message) {
        if (flow.inbox.shared) {
            return flow.target.span.length();
        }
        return (message.verb.sends() ? message.length() : 0) + dice.oneOf(0, 0, 1, 100);
    }
}

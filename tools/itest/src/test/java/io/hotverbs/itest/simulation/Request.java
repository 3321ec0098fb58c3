package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.SendFlags;
import java.util.List;

/** One step of a program: a request for a send queue. A field that its verb does not use is zero, empty or null. */
final class Request {
    final Flow flow;
    final int index;
    final Verb verb;

    List<Span> buffers = List.of();

    /** What the buffers hold when it is posted. */
    byte[] payload;

    /** Where in the responder's memory it writes or fetches, or what it binds or registers. */
    Span target;

    /** The key that it opens, uses or revokes, if that is not the key of the whole region. */
    Grant grant;

    int immediate;
    long operand;
    long compare;
    boolean signalled;
    boolean fenced;
    boolean inline;
    Mistake mistake;

    /** A request of the opposite flow that must have completed before this one is posted. */
    private Request prerequisite;

    Request(Flow flow, int index, Verb verb) {
        this.flow = flow;
        this.index = index;
        this.verb = verb;
    }

    int length() {
        return Span.total(buffers);
    }

    /** Orders this request after {@code earlier}. Within one flow, the send queue does that. */
    void follow(Request earlier) {
        if (!earlier.flow.equals(flow) && (prerequisite == null || prerequisite.index < earlier.index)) {
            earlier.signalled = true;
            prerequisite = earlier;
        }
    }

    boolean isReady() {
        return prerequisite == null || prerequisite.index < prerequisite.flow.completed;
    }

    SendFlags flags() {
        return (signalled ? SendFlags.SIGNALED : SendFlags.NONE)
                .and(fenced ? SendFlags.FENCE : SendFlags.NONE)
                .and(inline ? SendFlags.INLINE : SendFlags.NONE);
    }

    @Override
    public String toString() {
        return "request %d of %s (%s of %d bytes, %s%s)"
                .formatted(index, flow, verb, length(), flags(), mistake == null ? "" : ", " + mistake);
    }
}

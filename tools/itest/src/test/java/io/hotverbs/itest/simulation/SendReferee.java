package io.hotverbs.itest.simulation;

import static io.hotverbs.itest.simulation.Coverage.Event.EMPTY_MESSAGE;
import static io.hotverbs.itest.simulation.Coverage.Event.FENCE;
import static io.hotverbs.itest.simulation.Coverage.Event.FLUSHED_REQUEST;
import static io.hotverbs.itest.simulation.Coverage.Event.HELD_IN_SQD;
import static io.hotverbs.itest.simulation.Coverage.Event.INLINE;
import static io.hotverbs.itest.simulation.Coverage.Event.LOST_NAK;
import static io.hotverbs.itest.simulation.Coverage.Event.MULTI_PACKET_MESSAGE;
import static io.hotverbs.itest.simulation.Coverage.Event.READ_SAW_LATER_WRITE;
import static io.hotverbs.itest.simulation.Coverage.Event.SCATTER_GATHER;
import static io.hotverbs.itest.simulation.Coverage.Event.UNSIGNALLED;
import static io.hotverbs.itest.simulation.Mismatch.require;
import static io.hotverbs.itest.simulation.Mismatch.requireEqual;

import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairState;

/** Judges the completions of a flow's send queue, and what they say about memory. */
final class SendReferee {
    private static final int NOT_DRAINING = Integer.MAX_VALUE;

    private final Flow flow;
    private final QueuePair pair;
    private final QueuePair peer;
    private final Coverage coverage;
    private boolean failed;
    private int firstHeld = NOT_DRAINING;

    SendReferee(Flow flow, QueuePair pair, QueuePair peer, Coverage coverage) {
        this.flow = flow;
        this.pair = pair;
        this.peer = peer;
        this.coverage = coverage;
    }

    /** The pair has entered SQD, so what is posted from now on must wait. */
    void onDrain() {
        firstHeld = flow.posted;
    }

    void onResume() {
        coverage.countIf(flow.posted > firstHeld, HELD_IN_SQD);
        firstHeld = NOT_DRAINING;
    }

    void judge(Completion completion) {
        if (completion.id() < flow.completed || completion.id() >= flow.posted) {
            throw new Mismatch(flow, "request " + completion.id() + " completed, but is not outstanding");
        }
        while (flow.completed < completion.id()) {
            Request silent = flow.requests.get(flow.completed++);
            require(!silent.signalled && !failed, silent, "it left no completion");
            judgeSuccess(silent);
        }
        Request request = flow.requests.get(flow.completed++);
        if (failed) {
            requireEqual(CompletionStatus.WR_FLUSH_ERR, completion.status(), request, "the status");
            coverage.count(FLUSHED_REQUEST);
            abandon(request);
        } else if (completion.succeeded()) {
            require(request.signalled, request, "it left a completion");
            requireEqual(request.verb.completesAs, completion.opcode(), request, "the opcode");
            if (request.verb.fetches()) {
                requireEqual((long) request.length(), completion.length(), request, "the length");
            }
            judgeSuccess(request);
        } else {
            judgeFailure(request, completion.status());
        }
    }

    private void judgeSuccess(Request request) {
        require(request.mistake == null, request, "it succeeded");
        require(request.index < firstHeld, request, "it was posted in SQD, and ran before RTS");
        if (request.verb.fetches()) {
            judgeFetched(request);
        } else if (!request.inline) {
            flow.requester.memory.reuse(request.buffers);
        }
        if (flow.isReliable() && (request.verb.writes() || request.verb.isAtomic())) {
            flow.requireLanded(request);
        }
        count(request);
    }

    private void judgeFetched(Request request) {
        byte[] fetched = flow.requester.memory.actual(request.buffers);
        int newest = request.verb == Verb.READ ? newestVisibleTo(request) : request.index;
        flow.target.requireHeld(request.target, fetched, request.index, newest, request);
        flow.requester.memory.accept(request.buffers);
        coverage.countIf(!flow.target.held(request.target, fetched, request.index), READ_SAW_LATER_WRITE);
    }

    /** A READ may see the requests that were posted behind it, up to the first with a fence. */
    private int newestVisibleTo(Request read) {
        int version = read.index + 1;
        while (version < flow.posted && !flow.requests.get(version).fenced) {
            version++;
        }
        return version;
    }

    private void judgeFailure(Request request, CompletionStatus status) {
        failed = true;
        if (flow.isBroken && mayFollowFault(request, status)) {
            coverage.count(ProviderFaults.Event.FLUSH_AFTER_FAULT);
            abandon(request);
            return;
        }
        if (status == CompletionStatus.RETRY_EXC_ERR && mayHaveMissedLastAnswers()) {
            coverage.count(LOST_NAK);
            abandon(request);
            return;
        }
        CompletionStatus expected = request.mistake == null ? CompletionStatus.SUCCESS : request.mistake.status;
        requireEqual(expected, status, request, "the status");
        coverage.count(request.mistake);
        abandon(request);
    }

    /** A key stays valid if the peer's request to invalidate it was flushed, and can then not be given out again. */
    private static boolean mayFollowFault(Request request, CompletionStatus status) {
        return switch (status) {
            case WR_FLUSH_ERR, RETRY_EXC_ERR -> true;
            case LOC_PROT_ERR -> request.verb == Verb.FAST_REGISTER;
            case MW_BIND_ERR -> request.verb == Verb.BIND;
            default -> false;
        };
    }

    /** A responder that has failed repeats nothing, so if its NAK or an answer before that goes astray, retries run out. */
    private boolean mayHaveMissedLastAnswers() {
        return flow.failsAtResponder()
                && flow.doomed.index < flow.posted
                && peer.state() == QueuePairState.ERROR
                && flow.requester.harmsTo(pair).stream().anyMatch(harm -> harm != Harm.DUPLICATION);
    }

    /**
     * A fetch before the doomed request did run, so any part of its answer may have come. So may the first parts of a
     * READ that ends outside its region, where TID RDMA or a link with a window has each checked by itself.
     */
    private void abandon(Request request) {
        long partBytes = flow.requester.link.window() == 0 ? Scale.SEGMENT_BYTES : 16L * flow.mtu.bytes();
        boolean beganInRange = request.mistake == Mistake.REMOTE_RANGE && request.length() > partBytes;
        if (request.verb.fetches() && (flow.isBroken || request.index < flow.doomed.index || beganInRange)) {
            flow.requester.memory.accept(request.buffers);
        }
    }

    private void count(Request request) {
        coverage.count(request.verb);
        if (request.grant != null && request.verb.hasTarget()) {
            coverage.count(request.grant.kind);
        }
        coverage.countIf(request.payload != null && request.length() == 0, EMPTY_MESSAGE);
        coverage.countIf(request.length() > flow.mtu.bytes(), MULTI_PACKET_MESSAGE);
        coverage.countIf(request.buffers.size() > 1, SCATTER_GATHER);
        coverage.countIf(request.inline, INLINE);
        coverage.countIf(request.fenced, FENCE);
        coverage.countIf(!request.signalled, UNSIGNALLED);
    }
}

package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.FastRegion;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.MemoryWindow;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.SendFlags;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns a flow's requests into verbs. */
final class Poster {
    private final Flow flow;
    private final QueuePair pair;
    private final SendBatch batch;
    private final Machine machine;
    private final Map<Grant.Kind, MemoryWindow> windows = new EnumMap<>(Grant.Kind.class);
    private FastRegion fastRegion;
    private Destination destination;

    Poster(Flow flow, QueuePair pair) {
        this.flow = flow;
        this.pair = pair;
        batch = pair.newSendBatch();
        machine = flow.requester;
    }

    void addressDatagramsTo(Destination peer) {
        destination = peer;
    }

    /**
     * Posts the next request, and returns whether there was one that is ready and the queue took it. Consecutive SENDs share
     * one doorbell, up to {@code mostSends}, so that they can form a row.
     */
    boolean postNext(int mostSends) {
        List<Request> ready = flow.requests.stream()
                .skip(flow.posted)
                .limit(mostSends)
                .takeWhile(Request::isReady)
                .toList();
        List<Request> sends =
                ready.stream().takeWhile(request -> request.verb == Verb.SEND).toList();
        int taken;
        if (sends.size() < 2) {
            taken = !ready.isEmpty() && post(ready.getFirst()) ? 1 : 0;
        } else {
            sends.forEach(send -> addBuffers(send, batch.send(send.index, send.flags())));
            batch.post();
            taken = sends.size() - batch.pending();
            batch.clear();
        }
        flow.posted += taken;
        ready.stream()
                .limit(taken)
                .filter(request -> request.inline)
                .forEach(request -> machine.memory.reuse(request.buffers));
        return taken > 0;
    }

    private boolean post(Request request) {
        long id = request.index;
        SendFlags flags = request.flags();
        return switch (request.verb) {
            case SEND -> postWithBuffers(request, batch.send(id, flags));
            case SEND_WITH_IMMEDIATE -> postWithBuffers(request, batch.sendWithImmediate(id, request.immediate, flags));
            case SEND_WITH_INVALIDATE ->
                postWithBuffers(request, batch.sendWithInvalidate(id, request.grant.remote.key(), flags));
            case WRITE -> postWithBuffers(request, batch.write(id, remote(request), offset(request), flags));
            case WRITE_WITH_IMMEDIATE ->
                postWithBuffers(
                        request,
                        batch.writeWithImmediate(id, remote(request), offset(request), request.immediate, flags));
            case READ -> postWithBuffers(request, batch.read(id, remote(request), offset(request), flags));
            case COMPARE_AND_SWAP ->
                postWithBuffers(
                        request,
                        batch.compareAndSwap(
                                id, remote(request), offset(request), request.compare, request.operand, flags));
            case FETCH_AND_ADD ->
                postWithBuffers(
                        request, batch.fetchAndAdd(id, remote(request), offset(request), request.operand, flags));
            case BIND -> bind(request);
            case FAST_REGISTER -> fastRegister(request);
            case LOCAL_INVALIDATE -> pair.invalidate(id, request.grant.remote.key(), flags);
        };
    }

    private boolean postWithBuffers(Request request, SendBatch started) {
        addBuffers(request, started);
        boolean taken = started.post();
        started.clear();
        return taken;
    }

    private void addBuffers(Request request, SendBatch started) {
        if (destination != null) {
            started.to(destination);
        }
        MemoryRegion region = machine.region();
        if (request.mistake == Mistake.LOCAL_RANGE) {
            started.buffer(region, region.length() - request.length() + 1, request.length());
        } else {
            request.buffers.forEach(span -> started.buffer(region, span.offset(), span.length()));
        }
    }

    private RemoteRegion remote(Request request) {
        RemoteRegion remote = request.grant == null ? flow.responder.region().remote() : request.grant.remote;
        return request.mistake == Mistake.WRONG_KEY
                ? new RemoteRegion(remote.address(), remote.length(), ~remote.key())
                : remote;
    }

    private long offset(Request request) {
        if (request.mistake == Mistake.REMOTE_RANGE) {
            return remote(request).length() - request.length() + 1;
        }
        int start = request.grant == null ? 0 : request.grant.span.offset();
        return request.target.offset() - start + (request.mistake == Mistake.MISALIGNED_ATOMIC ? 4L : 0L);
    }

    private boolean bind(Request request) {
        MemoryWindow window = windows.computeIfAbsent(
                request.grant.kind,
                kind -> machine.domain.createWindow(
                        kind == Grant.Kind.TYPE_1_WINDOW ? MemoryWindow.Type.TYPE_1 : MemoryWindow.Type.TYPE_2));
        Span span = request.target;
        boolean taken = pair.bind(
                request.index,
                window,
                machine.region(),
                span.offset(),
                span.length(),
                request.flags(),
                machine.remoteRights());
        if (request.equals(request.grant.opening)) {
            request.grant.remote = window.remote();
        }
        return taken;
    }

    private boolean fastRegister(Request request) {
        if (fastRegion == null) {
            fastRegion = machine.domain.createFastRegion();
        }
        MemorySegment memory = machine.region().memory().asSlice(request.target.offset(), request.target.length());
        Access[] rights = Stream.concat(Stream.of(Access.LOCAL_WRITE), Stream.of(machine.remoteRights()))
                .toArray(Access[]::new);
        boolean taken = pair.fastRegister(request.index, fastRegion, memory, request.flags(), rights);
        request.grant.remote = fastRegion.remote();
        return taken;
    }
}

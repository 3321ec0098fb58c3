package io.hotverbs.queues;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.util.Objects.requireNonNull;

import io.hotverbs.transport.Marks;
import io.hotverbs.transport.Qp;
import io.hotverbs.transport.QpParts;
import io.hotverbs.transport.WorkQueues;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A queue pair's two rings: the core fills them, and the transport works them off. */
final class SoftQueuePair implements DriverQueuePair, WorkQueues {
    private final SoftDriver driver;
    private final QueuePairSetup setup;
    private final SendRing sends;
    private final ReceiveRing receives;
    private final SoftCompletionQueue sendCompletions;
    private final SoftCompletionQueue receiveCompletions;
    private final @Nullable SoftSharedQueue shared;
    private final Quirks quirks;
    private final Qp qp;

    SoftQueuePair(SoftDriver driver, QueuePairSetup setup, Rings rings, Quirks quirks) {
        this.quirks = quirks;
        this.driver = driver;
        this.setup = setup;
        shared = driver.sharedQueues.get(setup.sharedReceives());
        sends = new SendRing(rings, setup, quirks.hasSpareSlot());
        receives = shared == null
                ? new ReceiveRing(
                        rings::words,
                        setup.capacity().receiveDepth(),
                        setup.capacity().receiveBuffers())
                : new ReceiveRing(rings::words, 1, shared.setup.buffers());
        sendCompletions = requireNonNull(driver.completionQueues.get(setup.sendCompletions()));
        receiveCompletions = requireNonNull(driver.completionQueues.get(setup.receiveCompletions()));
        int receiveDomain = shared == null ? setup.domain() : shared.setup.domain();
        qp = driver.transport.open(new QpParts(setup, receiveDomain, this, rings), quirks::extend);
    }

    @Override
    public QueuePairCapacity capacity() {
        return setup.capacity();
    }

    @Override
    public QueuePairState state() {
        return qp.state();
    }

    @Override
    public void configure(QueuePairAttributes attributes, @Nullable Route route) {
        qp.configure(attributes, route);
    }

    @Override
    public void moveTo(QueuePairState state) {
        qp.moveTo(state);
        if (state == QueuePairState.RESET) {
            sends.discardAll();
            receives.discardAll();
        }
    }

    @Override
    public boolean postSend(WorkRequest request) {
        if (sends.isFull()) {
            return false;
        }
        int flags = request.flags
                | quirks.marksFor(request, qp, this, sends.completed)
                | (setup.signalsAll() ? SIGNALED.bits() : 0);
        // The packet goes first, so that it is on its way while the ring is written.
        qp.onSendPosted(sends.head, request, flags);
        sends.add(request, flags);
        return true;
    }

    @Override
    public int postSends(WorkRequest[] requests, int from, int to) {
        qp.onBatchPosted(sends.head, requests, from, Math.min(to, from + sends.depth - sends.size()));
        return DriverQueuePair.super.postSends(requests, from, to);
    }

    @Override
    public boolean postInternal(WorkRequest request) {
        return sends.addToSpareSlot(request);
    }

    @Override
    public int credits() {
        return shared == null ? receives.head - receives.completed : NO_RECEIVE;
    }

    @Override
    public List<RingView> rings() {
        return quirks.rings();
    }

    @Override
    public void ringSend() {
        qp.onSendsPosted();
    }

    @Override
    public boolean postReceive(long id, BufferList buffers) {
        return receives.offer(id, buffers);
    }

    @Override
    public void ringReceive() {
        qp.onReceivesPosted();
    }

    @Override
    public void setGroups(Set<Gid> groups) {
        driver.transport.setGroups(qp, groups);
    }

    void onPolled(CompletionOpcode opcode, int index) {
        (opcode.isReceive() ? receives : sends).releaseThrough(index);
    }

    @Override
    public int sendHead() {
        return sends.head;
    }

    @Override
    public void readSend(int index, WorkRequest into) {
        sends.read(index, into);
    }

    @Override
    public void completeSend(int index, WorkRequest request, CompletionStatus status) {
        sends.completed++;
        if (Marks.isInternal(request)) {
            sends.releaseIfOldest(index);
        } else if (request.has(SIGNALED) || status != CompletionStatus.SUCCESS) {
            sendCompletions.add(
                    sends,
                    index,
                    request.id,
                    setup.number(),
                    status,
                    request.opcode.completion(),
                    request.length(),
                    0,
                    0,
                    0);
        }
    }

    /** Receives are used in order and one at a time, so the token need say nothing. */
    @Override
    public int takeReceive() {
        if (shared != null && !hasReceive()) {
            receives.discardAll();
            shared.handOver(receives);
        }
        return hasReceive() ? 0 : NO_RECEIVE;
    }

    private boolean hasReceive() {
        return receives.head - receives.completed > 0;
    }

    @Override
    public void readReceive(int token, BufferList into) {
        receives.read(receives.completed, into);
    }

    @Override
    public void completeReceive(
            int token,
            CompletionStatus status,
            CompletionOpcode opcode,
            long length,
            int flags,
            int immediate,
            int source) {
        int index = receives.completed++;
        receiveCompletions.add(
                receives, index, receives.id(index), setup.number(), status, opcode, length, flags, immediate, source);
    }

    @Override
    public int completeUnsignaled(int most, int maxBytes) {
        return sends.completeUnsignaled(most, maxBytes);
    }

    @Override
    public void flushReceives() {
        while (hasReceive()) {
            completeReceive(0, CompletionStatus.WR_FLUSH_ERR, CompletionOpcode.RECEIVE, 0, 0, 0, 0);
        }
    }

    @Override
    public boolean isIntact() {
        return quirks.isIntact(qp);
    }

    @Override
    public int checkpointBytes() {
        return 7 * Integer.BYTES + qp.checkpointBytes();
    }

    @Override
    public void checkpoint(ByteBuffer out, long nowNs) {
        sends.checkpoint(out);
        receives.checkpoint(out);
        qp.checkpoint(out, nowNs);
    }

    @Override
    public void restore(ByteBuffer in) {
        sends.restore(in);
        receives.restore(in);
        sends.requireCompletedInOrder();
        receives.requireCompletedInOrder();
        qp.restore(in);
    }

    @Override
    public void close() {
        qp.close();
        quirks.onClosed();
        driver.queuePairs.remove(setup.number());
    }
}

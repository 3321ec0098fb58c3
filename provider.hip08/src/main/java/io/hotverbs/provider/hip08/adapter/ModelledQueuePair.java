package io.hotverbs.provider.hip08.adapter;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.util.Objects.requireNonNull;

import io.hotverbs.provider.hip08.abi.Cqe;
import io.hotverbs.provider.hip08.abi.Doorbell;
import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import io.hotverbs.provider.hip08.abi.Kernel;
import io.hotverbs.provider.hip08.abi.QueuePairRings;
import io.hotverbs.provider.hip08.abi.ReceiveWqe;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.provider.hip08.abi.SendWqe;
import io.hotverbs.provider.hip08.abi.SendWqeReader;
import io.hotverbs.transport.Extension;
import io.hotverbs.transport.Qp;
import io.hotverbs.transport.QpParts;
import io.hotverbs.transport.WorkQueues;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Shows the transport a queue pair's rings, as far as the doorbells have announced them. */
final class ModelledQueuePair extends ModelledQueue implements Kernel.PairContext, WorkQueues {

    private static final long FLUSHED_RECEIVE = Cqe.IS_RECEIVE.pack(true)
            | Cqe.OPCODE.pack(Cqe.GOT_SEND)
            | Cqe.STATUS.pack(Cqe.codeOf(CompletionStatus.WR_FLUSH_ERR));

    private final Adapter adapter;
    private final QueuePairSetup setup;
    private final QueuePairRings rings;
    private final ModelledCompletionQueue sendCompletions;
    private final ModelledCompletionQueue receiveCompletions;
    private final @Nullable ModelledSharedQueue shared;
    private final Ring receiveWqes;
    private final ReceiveCursor receives;
    private final Qp pair;
    private final Runnable onError;

    private int sendHead;

    /** The WQE index of the receive that a message under way has taken. */
    private int heldReceive = NO_RECEIVE;

    ModelledQueuePair(Adapter adapter, QueuePairSetup setup, QueuePairRings rings, Runnable onError, Rings memory) {
        super(memory);
        this.onError = onError;
        this.adapter = adapter;
        this.setup = setup;
        this.rings = rings;
        sendCompletions = requireNonNull(adapter.completionQueues.get(setup.sendCompletions()));
        receiveCompletions = requireNonNull(adapter.completionQueues.get(setup.receiveCompletions()));
        shared = adapter.sharedQueues.get(setup.sharedReceives());
        receiveWqes = shared == null ? rings.receives() : shared.wqes;
        receives = new ReceiveCursor(rings.receiveRecord());
        int receiveDomain = shared == null ? setup.domain() : shared.setup.domain();
        pair = adapter.transport.open(new QpParts(setup, receiveDomain, this, memory), _ -> Extension.NONE);
    }

    /** In the error state a doorbell starts nothing. What it announces waits for the kernel's flush. */
    @Override
    void onDoorbell(long doorbell) {
        if (Doorbell.COMMAND.unpack(doorbell) == Doorbell.RECEIVE) {
            receives.onDoorbell(doorbell);
            return;
        }
        sendHead = Doorbell.HEAD.widen(doorbell, sendHead);
        if (pair.state() != QueuePairState.ERROR) {
            pair.onSendsPosted();
        }
    }

    @Override
    public QueuePairState queryState() {
        return pair.state();
    }

    @Override
    public void configure(QueuePairAttributes attributes, @Nullable Route route) {

        pair.configure(attributes, route);
    }

    @Override
    public void moveTo(QueuePairState target) {
        if (target == QueuePairState.RESET) {
            forgetRequests();
        }
        pair.moveTo(target);
        if (target == QueuePairState.ERROR) {
            flush();
        }
    }

    /** Without a record, the head is the one last rung. */
    private void flush() {
        DoorbellRecord record = rings.sendRecord();
        if (record != null) {
            sendHead = DoorbellRecord.HEAD.widen(record.read(), sendHead);
        }
        pair.onSendsPosted();
        pair.onReceivesPosted();
    }

    private void forgetRequests() {
        returnHeldReceive();
        sendHead = 0;
        receives.reset();
        DoorbellRecord record = rings.sendRecord();
        if (record != null) {
            record.write(0);
        }
    }

    private void returnHeldReceive() {
        if (shared != null && heldReceive != NO_RECEIVE) {
            shared.takeBack(heldReceive);
        }
        heldReceive = NO_RECEIVE;
    }

    @Override
    public int sendHead() {
        return sendHead;
    }

    @Override
    public void readSend(int index, WorkRequest into) {
        SendWqeReader.read(rings.sends(), rings.extended(), index, into);
        into.flags |= setup.signalsAll() ? SIGNALED.bits() : 0;
    }

    @Override
    public void completeSend(int index, WorkRequest request, CompletionStatus status) {
        if (request.has(SIGNALED) || status != CompletionStatus.SUCCESS) {
            long first = Cqe.OPCODE.pack(SendWqe.codeOf(request.opcode))
                    | Cqe.STATUS.pack(Cqe.codeOf(status))
                    | Cqe.WQE_INDEX.pack(index);
            sendCompletions.add(first, setup.number(), request.length(), false);
        }
    }

    @Override
    public int takeReceive() {
        heldReceive = shared == null ? takeOwnReceive() : shared.take();
        return heldReceive;
    }

    private int takeOwnReceive() {
        return receives.available() == 0 ? NO_RECEIVE : receives.take() & 0xffff;
    }

    @Override
    public void readReceive(int token, BufferList into) {
        ReceiveWqe.read(receiveWqes, token, into);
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
        long first = Cqe.IS_RECEIVE.pack(true)
                | Cqe.OPCODE.pack(opcodeOf(opcode, flags))
                | Cqe.STATUS.pack(Cqe.codeOf(status))
                | Cqe.WQE_INDEX.pack(token)
                | Cqe.IMMEDIATE.pack(immediate);
        receiveCompletions.add(first, setup.number(), length, (flags & CompletionEntry.SOLICITED_EVENT) != 0);
        if (receiveCompletions.isOverrun()) {
            returnHeldReceive();
        }
        heldReceive = NO_RECEIVE;
    }

    private static int opcodeOf(CompletionOpcode opcode, int flags) {
        if (opcode == CompletionOpcode.RECEIVE_WRITE_WITH_IMMEDIATE) {
            return Cqe.GOT_WRITE_WITH_IMMEDIATE;
        }
        if ((flags & CompletionEntry.WITH_IMMEDIATE) != 0) {
            return Cqe.GOT_SEND_WITH_IMMEDIATE;
        }
        return (flags & CompletionEntry.WITH_INVALIDATE) != 0 ? Cqe.GOT_SEND_WITH_INVALIDATE : Cqe.GOT_SEND;
    }

    /** The transport calls this whenever the pair enters the error state. */
    @Override
    public void flushReceives() {
        onError.run();
        while (receives.available() > 0) {
            receiveCompletions.add(FLUSHED_RECEIVE | Cqe.WQE_INDEX.pack(receives.take()), setup.number(), 0, false);
        }
    }

    @Override
    public boolean isIntact() {
        return pair.isIntact();
    }

    @Override
    public int checkpointBytes() {
        return 2 * Integer.BYTES + ReceiveCursor.CHECKPOINT_BYTES + pair.checkpointBytes();
    }

    @Override
    public void checkpoint(ByteBuffer out, long nowNs) {
        receives.checkpoint(out.putInt(sendHead).putInt(heldReceive));
        pair.checkpoint(out, nowNs);
    }

    @Override
    public void restore(ByteBuffer in) {
        sendHead = in.getInt();
        heldReceive = in.getInt();
        receives.restore(in);
        pair.restore(in);
    }

    @Override
    public void close() {
        pair.close();
        forgetRequests();
        adapter.queuePairs.remove(setup.number());
    }
}

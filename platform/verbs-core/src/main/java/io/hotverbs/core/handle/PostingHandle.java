package io.hotverbs.core.handle;

import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.core.driver.Limits;
import io.hotverbs.core.progress.Shard;
import io.hotverbs.core.rules.RequestRules;
import io.hotverbs.core.rules.StateMachine;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendBatch;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.DriverReceiveQueue;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.WorkRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data path of a queue pair: the requests that send packets. Subclasses add those that change keys, and its life cycle. */
abstract class PostingHandle extends ReceivingHandle implements QueuePair {
    /** Null while the device has no driver, and after closing. */
    @Nullable
    DriverQueuePair pair;

    final QueuePairSetup setup;

    /** Whether the pair was set up with room for no READ or atomic at all. */
    volatile boolean fetchesForbidden;

    PostingHandle(Site site, QueuePairSetup setup, List<Handle> used, Capability... needs) {
        super(site, used, needs);
        this.setup = setup;
    }

    @Override
    final @Nullable DriverReceiveQueue receiver() {
        if (setup.sharedReceives() != 0) {
            throw RequestRules.noReceiveQueue();
        }
        DriverQueuePair current = pair;
        if (current != null && stateOf(current) == QueuePairState.RESET) {
            throw new VerbsException(EINVAL, this + " is in RESET, and takes receives only from INIT on");
        }
        return current;
    }

    @Override
    public final boolean send(long id, MemoryRegion region, long offset, long length, SendFlags flags) {
        return post(Opcode.SEND, id, region, offset, length, null, 0, 0, 0, flags);
    }

    @Override
    public final boolean sendWithImmediate(
            long id, MemoryRegion region, long offset, long length, int immediate, SendFlags flags) {
        return post(Opcode.SEND_WITH_IMMEDIATE, id, region, offset, length, null, 0, immediate, 0, flags);
    }

    @Override
    public final boolean sendWithInvalidate(
            long id, MemoryRegion region, long offset, long length, int remoteKey, SendFlags flags) {
        return post(Opcode.SEND_WITH_INVALIDATE, id, region, offset, length, null, 0, remoteKey, 0, flags);
    }

    @Override
    public final boolean write(
            long id,
            MemoryRegion region,
            long offset,
            long length,
            RemoteRegion target,
            long targetOffset,
            SendFlags flags) {
        return post(Opcode.WRITE, id, region, offset, length, target, targetOffset, 0, 0, flags);
    }

    @Override
    public final boolean writeWithImmediate(
            long id,
            MemoryRegion region,
            long offset,
            long length,
            RemoteRegion target,
            long targetOffset,
            int immediate,
            SendFlags flags) {
        return post(Opcode.WRITE_WITH_IMMEDIATE, id, region, offset, length, target, targetOffset, immediate, 0, flags);
    }

    @Override
    public final boolean read(
            long id,
            MemoryRegion region,
            long offset,
            long length,
            RemoteRegion source,
            long sourceOffset,
            SendFlags flags) {
        return post(Opcode.READ, id, region, offset, length, source, sourceOffset, 0, 0, flags);
    }

    @Override
    public final boolean compareAndSwap(
            long id,
            MemoryRegion region,
            long offset,
            RemoteRegion target,
            long targetOffset,
            long expected,
            long update,
            SendFlags flags) {
        return post(
                Opcode.COMPARE_AND_SWAP, id, region, offset, Long.BYTES, target, targetOffset, update, expected, flags);
    }

    @Override
    public final boolean fetchAndAdd(
            long id,
            MemoryRegion region,
            long offset,
            RemoteRegion target,
            long targetOffset,
            long addend,
            SendFlags flags) {
        return post(Opcode.FETCH_AND_ADD, id, region, offset, Long.BYTES, target, targetOffset, addend, 0, flags);
    }

    private boolean post(
            Opcode opcode,
            long id,
            MemoryRegion region,
            long offset,
            long length,
            @Nullable RemoteRegion remote,
            long remoteOffset,
            long operand,
            long compare,
            SendFlags flags) {
        Shard locked = lock();
        try {
            rules().begin(shard.request, opcode, id, remote, remoteOffset, operand, compare, flags);
            rules().addToSend(shard.request, region, offset, length);
            return postLoneSend();
        } finally {
            locked.gate.unlock();
        }
    }

    @Override
    public final boolean sendTo(
            long id, MemoryRegion region, long offset, long length, Destination destination, SendFlags flags) {
        Shard locked = lock();
        try {
            rules().begin(shard.request, Opcode.SEND, id, null, 0, 0, 0, flags);
            rules().addToSend(shard.request, region, offset, length);
            address(shard.request, destination);
            return postLoneSend();
        } finally {
            locked.gate.unlock();
        }
    }

    final void address(WorkRequest request, Destination destination) {
        if (setup.type() != QueuePairType.UD) {
            throw new VerbsException(
                    EINVAL, "only a UD queue pair takes a destination, and " + this + " is " + setup.type());
        }
        AddressHandleImpl handle = context.own(destination.address(), AddressHandleImpl.class);
        handle.requireOpenAsArgument();
        if (handle.domain != setup.domain()) {
            throw new VerbsException(EINVAL, handle + " is in another protection domain than " + this);
        }
        Limits.requireRange("a queue pair number", destination.queuePairNumber(), 0, StateMachine.MAX_24_BITS);
        request.addressHandle = handle.number;
        request.destinationQueuePair = destination.queuePairNumber();
        request.queueKey = destination.queueKey();
    }

    @Override
    public final SendBatch newSendBatch() {
        requireUsable();
        return new SendBatchHandle(this);
    }

    /** Posts a batch's requests under the gate, and returns the index of the first that was not taken. */
    final int postSends(WorkRequest[] requests, int from, int to, Runnable onRefused) {
        Shard locked = shard;
        DriverQueuePair current = sender();
        if (current == null || from == to) {
            return from;
        }
        SendLedger ledger = sendLedger();
        int next;
        try {
            next = current.postSends(requests, from, to);
        } catch (RuntimeException | Error failure) {
            postFailed(locked, failure, onRefused);
            next = from + Math.min(to - from, ledger.room());
        }
        requireStillHeld(locked);
        for (int i = from; i < next; i++) {
            ledger.add(requests[i]);
        }
        locked.progress.onCallerWork();
        return next;
    }

    /** Posts the shard's scratch request, under the gate. */
    final boolean postLoneSend() {
        vet(shard.request.opcode);
        if (lacksDestination(shard.request)) {
            throw noDestination();
        }
        Shard locked = shard;
        DriverQueuePair current = sender();
        if (current == null) {
            return false;
        }
        boolean posted;
        try {
            posted = current.postSend(locked.request);
            if (posted) {
                current.ringSend();
            }
        } catch (RuntimeException | Error failure) {
            postFailed(locked, failure, () -> {});
            posted = sendLedger().hasRoom();
        }
        requireStillHeld(locked);
        if (posted) {
            sendLedger().add(locked.request);
            locked.progress.onCallerWork();
        }
        return posted;
    }

    abstract SendLedger sendLedger();

    private @Nullable DriverQueuePair sender() {
        DriverQueuePair current = pair;
        if (current == null) {
            requireUsable();
            return null;
        }
        QueuePairState state = stateOf(current);
        if (state.code() < QueuePairState.RTS.code()) {
            throw new VerbsException(
                    EINVAL, this + " is in " + state + ", and sends only from RTS on; connect it first");
        }
        return current;
    }

    /** Refuses an operation that this pair or device cannot do. */
    final void vet(Opcode opcode) {
        if (setup.type() == QueuePairType.UC && (opcode.fetches() || opcode == Opcode.SEND_WITH_INVALIDATE)) {
            throw new VerbsException(EINVAL, "the UC " + this + " takes no " + opcode);
        }
        if (setup.type() == QueuePairType.UD && opcode != Opcode.SEND && opcode != Opcode.SEND_WITH_IMMEDIATE) {
            throw new VerbsException(EINVAL, "the UD " + this + " takes no " + opcode);
        }
        if (opcode.fetches() && fetchesForbidden) {
            throw new VerbsException(EINVAL, this + " takes no " + opcode + ", as its MAX_QP_RD_ATOMIC is 0");
        }
        if (opcode.isAtomic()) {
            slot.require(Capability.ATOMICS);
        }
    }

    final boolean lacksDestination(WorkRequest request) {
        return setup.type() == QueuePairType.UD && request.addressHandle == 0;
    }

    final VerbsException noDestination() {
        return new VerbsException(EINVAL, "a SEND on the UD " + this + " needs a destination");
    }

    /** If the driver fails at this, the pair is as good as in the error state. */
    private QueuePairState stateOf(DriverQueuePair current) {
        Shard locked = shard;
        try {
            return current.state();
        } catch (RuntimeException | Error failure) {
            objectFailed(locked, failure);
            return QueuePairState.ERROR;
        }
    }
}

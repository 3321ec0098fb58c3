package io.hotverbs.provider.hip08.driver;

import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.EOPNOTSUPP;
import static java.util.Objects.requireNonNull;

import io.hotverbs.provider.hip08.abi.Doorbell;
import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import io.hotverbs.provider.hip08.abi.Feature;
import io.hotverbs.provider.hip08.abi.Kernel;
import io.hotverbs.provider.hip08.abi.QueuePairRings;
import io.hotverbs.provider.hip08.abi.ReceiveWqe;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue pair's send and receive queues, and its state as far as the driver knows it. */
final class Hip08QueuePair implements DriverQueuePair {

    /** More than a message may be, so the adapter answers it with a length error. */
    private static final long IMPOSSIBLE_LENGTH = 0xffff_ffffL;

    final Hip08Driver driver;
    final QueuePairSetup setup;
    final Sizing.PairAreas areas;
    final QueuePairRings rings;
    final WorkQueue sends;
    final WorkQueue receives;
    final SendWqeWriter writer;
    final Hip08CompletionQueue sendCompletions;
    final Hip08CompletionQueue receiveCompletions;
    final @Nullable Hip08SharedQueue shared;
    final Kernel.PairContext context;

    QueuePairState state = QueuePairState.RESET;

    private int serviceLevel;
    private QueuePairAttributes attributes = QueuePairAttributes.NONE;

    Hip08QueuePair(Hip08Driver driver, QueuePairSetup setup, Sizing.PairAreas areas, Rings memory) {
        this.driver = driver;
        this.setup = setup;
        this.areas = areas;
        MemorySegment buffer = memory.memory("queues", areas.bytes());
        Ring sendWqes = areas.sends().in(buffer, 0);
        Ring receiveWqes = areas.receives().in(buffer, areas.receivesOffset());
        // These may be refused, so they come before the records are taken.
        sends = new WorkQueue(sendWqes, memory, "send");
        receives = new WorkQueue(receiveWqes, memory, "receive");
        rings = new QueuePairRings(
                sendWqes,
                areas.extended().in(buffer, areas.extendedOffset()),
                receiveWqes,
                driver.newRecord(Feature.QUEUE_PAIR_RECORDS),
                areas.receives().depth() == 0 ? null : driver.newRecord(Feature.QUEUE_PAIR_RECORDS));

        writer = new SendWqeWriter(rings, areas, driver.has(Feature.WINDOWS));
        sendCompletions = requireNonNull(driver.completionQueues.get(setup.sendCompletions()));
        receiveCompletions = requireNonNull(driver.completionQueues.get(setup.receiveCompletions()));
        shared = driver.sharedQueues.get(setup.sharedReceives());
        context = driver.kernel.createQueuePair(setup, rings, () -> state = QueuePairState.ERROR, memory);
    }

    @Override
    public QueuePairCapacity capacity() {
        return areas.granted();
    }

    @Override
    public QueuePairState state() {
        return state;
    }

    @Override
    public QueuePairState queryState() {
        return context.queryState();
    }

    @Override
    public void configure(QueuePairAttributes newAttributes, @Nullable Route route) {
        context.configure(newAttributes, route);
        attributes = newAttributes;
    }

    @Override
    public void moveTo(QueuePairState target) {
        context.moveTo(target);
        state = target;
        serviceLevel = attributes.find(QueuePairAttribute.SERVICE_LEVEL).orElse(0);
        if (target == QueuePairState.RESET) {
            cleanCompletionQueues();
            sends.reset();
            receives.reset();
            writer.cursor = 0;
        }
    }

    private void cleanCompletionQueues() {
        receiveCompletions.clean(this);
        if (!sendCompletions.equals(receiveCompletions)) {
            sendCompletions.clean(this);
        }
    }

    /** In verbs an atomic of the wrong size ends with a length error, so one goes in as a request that will. */
    @Override
    public boolean postSend(WorkRequest request) {
        boolean misfit = request.opcode.isAtomic() && (request.buffers.size() != 1 || request.length() != Long.BYTES);
        return postAsIs(misfit ? oversized(request) : request);
    }

    private static WorkRequest oversized(WorkRequest request) {
        var standIn = new WorkRequest();
        standIn.id = request.id;
        standIn.opcode = Opcode.WRITE;
        standIn.buffers.add(0, 0, IMPOSSIBLE_LENGTH);
        return standIn;
    }

    boolean postAsIs(WorkRequest request) {
        if (state.code() < QueuePairState.RTS.code()) {
            throw new VerbsException(EINVAL, "a queue pair in " + state + " takes no send");
        }
        writer.requireRoomForBuffers(request);
        if (sends.isFull()) {
            return false;
        }
        writer.write(sends.next(), request);
        sends.add(request.id);
        return true;
    }

    /** The send queue's record does not replace the register: it is for the kernel, to flush by. */
    @Override
    public void ringSend() {
        if (sends.advanceHead()) {
            driver.ring(Doorbell.to(setup.number(), Doorbell.SEND)
                    | Doorbell.HEAD.pack(sends.head)
                    | Doorbell.SERVICE_LEVEL.pack(serviceLevel));
            record(rings.sendRecord(), sends);
        }
        flushIfFailed();
    }

    private static void record(@Nullable DoorbellRecord record, WorkQueue queue) {
        if (record != null) {
            record.write(DoorbellRecord.HEAD.pack(queue.head));
        }
    }

    @Override
    public boolean postReceive(long id, BufferList buffers) {
        if (state == QueuePairState.RESET) {
            throw new VerbsException(EINVAL, "a queue pair in RESET takes no receive");
        }
        if (receives.ring.depth == 0 && buffers.size() > 0) {
            throw new VerbsException(EOPNOTSUPP, "the queue pair has no receive queue");
        }
        Sizing.require(
                "the number of buffers in a receive",
                buffers.size(),
                0,
                capacity().receiveBuffers());
        if (receives.isFull()) {
            return false;
        }
        ReceiveWqe.write(receives.ring, receives.next(), buffers);
        receives.add(id);
        return true;
    }

    @Override
    public void ringReceive() {
        if (receives.advanceHead()) {
            driver.announceHead(setup.number(), Doorbell.RECEIVE, rings.receiveRecord(), receives.head);
        }
        flushIfFailed();
    }

    private void flushIfFailed() {
        if (state == QueuePairState.ERROR) {
            flush();
        }
    }

    /** Has the kernel flush the pair. The driver never makes up a completion, so if that refuses nothing is left to try. */
    void flush() {
        state = QueuePairState.ERROR;
        try {
            context.moveTo(QueuePairState.ERROR);
        } catch (VerbsException _) {
            // The completion that led here still tells the application of the failure.
        }
    }

    @Override
    public List<RingView> rings() {
        return RingViews.of(this);
    }

    @Override
    public boolean isIntact() {
        return context.isIntact();
    }

    @Override
    public int checkpointBytes() {
        return 2 * WorkQueue.CHECKPOINT_BYTES + Integer.BYTES + Byte.BYTES + context.checkpointBytes();
    }

    @Override
    public void checkpoint(ByteBuffer out, long nowNs) {
        sends.checkpoint(out);
        receives.checkpoint(out);
        context.checkpoint(out.putInt(writer.cursor).put((byte) serviceLevel), nowNs);
    }

    @Override
    public void restore(ByteBuffer in) {
        sends.restore(in);
        receives.restore(in);
        writer.cursor = in.getInt();
        serviceLevel = in.get();
        record(rings.sendRecord(), sends);
        record(rings.receiveRecord(), receives);
        context.restore(in);
        state = context.queryState();
    }

    @Override
    public void close() {
        context.close();
        driver.queuePairs.remove(setup.number());
        cleanCompletionQueues();
        driver.records.release(rings.sendRecord());
        driver.records.release(rings.receiveRecord());
    }
}

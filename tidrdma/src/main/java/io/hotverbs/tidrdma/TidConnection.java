package io.hotverbs.tidrdma;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.transport.Marks;
import io.hotverbs.transport.Response;
import io.hotverbs.transport.Step;
import io.hotverbs.transport.tid.Arrival;
import io.hotverbs.transport.tid.TidExtension;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.Syndrome;
import io.hotverbs.wire.opa.FlowPsn;
import io.hotverbs.wire.opa.TidOpcode;
import io.hotverbs.wire.opa.TidPacket;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/** One connection's TID RDMA: hands each packet and request to the role that it is for, and keeps the interlocks. */
final class TidConnection implements TidExtension {

    private static final byte FORMAT = 1;
    private static final int CHECKPOINT_BYTES = 96
            + ReadRequester.CHECKPOINT_BYTES
            + ReadResponder.CHECKPOINT_BYTES
            + WriteSender.CHECKPOINT_BYTES
            + WriteMapper.CHECKPOINT_BYTES;

    private final TidQp qp;
    private final Negotiation negotiation;
    private final ReadRequester readRequester;
    private final ReadResponder readResponder;
    private final WriteRequester writeRequester;
    private final WriteSender writeSender;
    private final WriteMapper writeMapper;
    private final WriteResponder writeResponder;
    private final WriteReceiver writeReceiver;

    TidConnection(TidQp qp) {
        this.qp = qp;
        negotiation = qp.negotiation;
        readRequester = new ReadRequester(qp);

        writeSender = new WriteSender(qp);
        writeRequester = new WriteRequester(qp, writeSender);
        writeMapper = new WriteMapper(qp);
        readResponder = new ReadResponder(qp, writeMapper);
        writeResponder = new WriteResponder(qp, writeMapper);
        writeReceiver = new WriteReceiver(qp, writeMapper);
    }

    @Override
    public void onState(QueuePairState state) {
        negotiation.onState(state);
        if (state == QueuePairState.ERROR || state == QueuePairState.RESET) {
            readRequester.clear();
            writeSender.clear();
            writeMapper.clear();
            writeReceiver.clear();
            writeMapper.flow.shareOut();
        } else if (state == QueuePairState.SQD) {
            readRequester.onDraining();
        }
    }

    @Override
    public void onControl(TidPacket packet, MemorySegment buffer, long payload) {
        if (!negotiation.knowsPeer()) {
            // The peer has had our request, and its answer was lost.
            negotiation.ask();
            return;
        }
        switch (packet.opcode) {
            case READ_REQ -> readResponder.onRequest(packet, buffer, payload);
            case WRITE_REQ -> writeResponder.onRequest(packet);
            case WRITE_RESP -> writeRequester.onOffer(packet, buffer, payload);
            case RESYNC -> writeReceiver.onResync(packet);
            case ACK -> writeSender.onAck(packet);
            case WRITE_DATA, WRITE_DATA_LAST, READ_RESP ->
                throw new IllegalArgumentException(packet.opcode + " is data");
        }
    }

    @Override
    public void onData(TidPacket packet, Arrival arrival) {
        boolean isRead = packet.opcode == TidOpcode.READ_RESP;
        ReceiveFlow flow = isRead ? readRequester.flow : writeMapper.flow;
        // The flow may have been programmed anew while this header waited in the queue.
        boolean isOutdated = arrival != Arrival.GENERATION_ERROR && FlowPsn.generation(packet.psn) != flow.generation;
        // A packet that was placed for one role says nothing about the other's flow, whatever its opcode.
        if (arrival == Arrival.TID_ERROR || isOutdated || packet.destination != flow.destination()) {
            return;
        }
        if (isRead) {
            readRequester.onData(packet, arrival);
        } else {
            writeReceiver.onData(packet, arrival);
        }
    }

    @Override
    public boolean speaksOpfn() {
        return negotiation.speaks();
    }

    @Override
    public void afterPacket(Packet packet) {
        if (packet.speaksOpfn) {
            negotiation.onPeerSpeaks();
        }
    }

    @Override
    public OptionalLong answerInternal(Packet atomic) {
        return atomic.isNegotiation()
                ? OptionalLong.of(negotiation.answer(new Parameters(atomic.compare)))
                : OptionalLong.empty();
    }

    @Override
    public void onInternalAnswer(long parameters) {
        negotiation.onAnswer(new Parameters(parameters));
    }

    @Override
    public int tagFor(WorkRequest request) {
        return Conversion.tagFor(request, qp);
    }

    @Override
    public long psnsOf(WorkRequest request) {
        return request.opcode == Opcode.WRITE
                ? WriteRequester.segmentsOf(request)
                : qp.connection.settings().packets(request.length());
    }

    @Override
    public boolean holdsBack(int index, WorkRequest request) {
        boolean overtakesWrite = writeSender.open.hasOneBefore(index) && !Conversion.isTid(request, Opcode.WRITE);
        if (overtakesWrite || writeSender.resync.isUnderWay()) {
            return true;
        }
        return Conversion.isTid(request, Opcode.READ) ? followsOrdinaryRead(index) : readRequester.isFencing(index);
    }

    private boolean followsOrdinaryRead(int index) {
        if (index == qp.sends.unacknowledgedIndex()) {
            return false;
        }
        WorkRequest previous = qp.request(index - 1);
        return previous.opcode == Opcode.READ && Marks.tagOf(previous) == 0;
    }

    @Override
    public Step sendRequest(int index, WorkRequest request, long psn, long done) {
        return request.opcode == Opcode.WRITE
                ? writeRequester.send(index, request, psn, done)
                : readRequester.send(index, request, psn, done);
    }

    @Override
    public boolean holdsCompletion(int index) {
        return writeSender.open.isOldest(index);
    }

    @Override
    public int timeoutFactor() {
        return readRequester.timeoutFactor();
    }

    @Override
    public void onLateNak(long psn, int syndrome) {
        if (syndrome == Syndrome.SEQUENCE_ERROR) {
            negotiation.onLateNak(psn);
        } else if (syndrome == Syndrome.ACCESS_ERROR) {
            writeSender.onAccessError(psn);
        }
    }

    @Override
    public Step sendOne() {
        Step step = writeReceiver.sendOne();
        return step == Step.IDLE ? writeSender.sendOne() : step;
    }

    @Override
    public Response newResponse(int kind) {
        return switch (kind) {
            case ReadResponder.KIND -> readResponder.newAnswer();
            case WriteResponder.KIND -> writeResponder.newOffers();
            default -> TidExtension.super.newResponse(kind);
        };
    }

    @Override
    public int checkpointBytes() {
        return CHECKPOINT_BYTES;
    }

    @Override
    public boolean isInUse() {
        return negotiation.isInUse();
    }

    @Override
    public void checkpoint(ByteBuffer out, long nowNs) {
        negotiation.checkpoint(out.put(FORMAT));
        readRequester.checkpoint(out);
        writeSender.checkpoint(out, nowNs);
        writeMapper.checkpoint(out, nowNs);
        writeReceiver.checkpoint(out);
    }

    @Override
    public void restore(ByteBuffer in, boolean wasInUse) {
        byte format = in.get();
        if (format != FORMAT) {
            throw new VerbsException(EOPNOTSUPP, "this tidrdma reads checkpoint format " + FORMAT + ", not " + format);
        }
        negotiation.restore(in);
        readRequester.restore(in);
        writeSender.restore(in);
        writeMapper.restore(in);
        writeReceiver.restore(in);
    }
}

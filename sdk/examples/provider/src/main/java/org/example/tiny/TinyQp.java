package org.example.tiny;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import java.nio.ByteBuffer;
import java.util.Optional;

/** A queue pair: its state, its two queues and its way to the peer. */
final class TinyQp implements DriverQueuePair {
    private static final int CHECKPOINT_BYTES = 256 + Packet.MAX_PAYLOAD;

    final QueuePairSetup setup;
    final WorkQueue sends;
    final WorkQueue receives;
    final Memory memory;
    Requester requester = new Requester(this);
    QueuePairAttributes attributes = QueuePairAttributes.NONE;

    private final TinyDriver driver;
    private final long[] counters;
    private Responder responder = new Responder(this);
    private Optional<Route> route = Optional.empty();
    private QueuePairState state = QueuePairState.RESET;

    TinyQp(TinyDriver driver, QueuePairSetup setup, Rings rings) {
        this.driver = driver;
        this.setup = setup;
        counters = rings.counters();
        memory = new Memory(driver.host, setup);
        sends = new WorkQueue(
                rings,
                CompletionOpcode.SEND,
                setup.capacity().sendDepth(),
                setup.number(),
                requireNonNull(driver.completionQueues.get(setup.sendCompletions())));
        receives = new WorkQueue(
                rings,
                CompletionOpcode.RECEIVE,
                setup.capacity().receiveDepth(),
                setup.number(),
                requireNonNull(driver.completionQueues.get(setup.receiveCompletions())));
    }

    @Override
    public QueuePairCapacity capacity() {
        return setup.capacity();
    }

    @Override
    public QueuePairState state() {
        return state;
    }

    @Override
    @SuppressWarnings("NullAway") // the route may be null, and this project has no annotation to say so
    public void configure(QueuePairAttributes attributes, Route route) {
        this.attributes = attributes;
        this.route = Optional.ofNullable(route);
    }

    @Override
    public void moveTo(QueuePairState target) {
        state = target;
        if (state == QueuePairState.RESET) {
            sends.discard();
            receives.discard();
            requester = new Requester(this);
            responder = new Responder(this);
        }
        flushIfFailed();
    }

    @Override
    public boolean postSend(WorkRequest request) {
        return sends.post(Request.of(request));
    }

    @Override
    public void ringSend() {
        flushIfFailed();
        askForTurn();
        driver.transmit();
    }

    @Override
    public boolean postReceive(long id, BufferList buffers) {
        return receives.post(Request.receive(id, buffers));
    }

    @Override
    public void ringReceive() {
        flushIfFailed();
    }

    private void flushIfFailed() {
        if (state == QueuePairState.ERROR) {
            sends.flush();
            receives.flush();
        }
    }

    boolean isConnectedTo(Gid card) {
        return (state == QueuePairState.RTR || state == QueuePairState.RTS)
                && route.orElseThrow().destination().equals(card);
    }

    boolean isPeerPaused() {
        return route.orElseThrow().isPaused();
    }

    void onPacket(Gid source, Packet packet) {
        count(Counter.PACKETS_RECEIVED, 1);
        count(Counter.BYTES_RECEIVED, packet.payload().remaining());
        if (!isConnectedTo(source)) {
            count(Counter.PACKETS_DROPPED, 1);
            return;
        }
        switch (packet.body()) {
            case Packet.Piece piece -> responder.onPiece(packet.psn(), piece, packet.payload());
            case Packet.Answer answer -> requester.onAnswer(packet.psn(), answer, packet.payload());
        }
        askForTurn();
    }

    void askForTurn() {
        driver.ready.add(this);
    }

    /** Returns false if something must wait for room on the link. */
    boolean transmit() {
        return responder.transmit() && requester.transmit();
    }

    Packet packet(int psn, Packet.Body body, ByteBuffer payload) {
        return new Packet(attributes.get(QueuePairAttribute.DEST_QPN), psn, body, payload);
    }

    boolean send(Packet packet) {
        Route way = route.orElseThrow();
        long offset = way.claim(packet.bytes());
        if (offset == Route.FULL) {
            return false;
        }
        packet.write(way.buffer().asSlice(offset, packet.bytes()).asByteBuffer());
        way.commit();
        count(Counter.PACKETS_SENT, 1);
        count(Counter.BYTES_SENT, packet.payload().remaining());
        return true;
    }

    void count(Counter counter, long amount) {
        counters[counter.index()] += amount;
    }

    @Override
    public int checkpointBytes() {
        return CHECKPOINT_BYTES;
    }

    @Override
    public void checkpoint(ByteBuffer out, long nowNs) {
        out.putInt(state.code());
        sends.checkpoint(out);
        receives.checkpoint(out);
        requester.checkpoint(out, nowNs);
        responder.checkpoint(out);
    }

    @Override
    public void restore(ByteBuffer in) {
        state = Codes.state(in.getInt());
        sends.restore(in);
        receives.restore(in);
        requester.restore(in);
        responder.restore(in);
        askForTurn();
    }

    @Override
    public void close() {
        driver.pairs.remove(setup.number());
        driver.ready.remove(this);
    }
}

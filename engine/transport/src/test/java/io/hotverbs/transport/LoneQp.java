package io.hotverbs.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Link;
import io.hotverbs.verbs.spi.Mapping;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.Syndrome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One connection whose packets a test reads and writes by hand. Every request on it is an empty SEND. */
final class LoneQp implements Link, Route, WorkQueues, Host, Rings {
    static final Gid PEER = new Gid(0, 2);

    final List<Packet> sent = new ArrayList<>();
    final List<Integer> completed = new ArrayList<>();
    Transport transport;
    ReliableConnection connection;

    private final Dialect dialect;
    private final Extension extension;
    private final QueuePairAttributes attributes;
    private final MemorySegment buffer = MemorySegment.ofArray(new byte[256]);
    private int claimed;
    private int head;

    LoneQp(Dialect dialect, int firstPsn, Extension extension) {
        this.dialect = dialect;
        this.extension = extension;
        attributes = QueuePairAttributes.NONE
                .with(QueuePairAttribute.PATH_MTU, Mtu.MTU_256)
                .with(QueuePairAttribute.SQ_PSN, firstPsn)
                .with(QueuePairAttribute.RQ_PSN, firstPsn)
                .with(QueuePairAttribute.MAX_DEST_RD_ATOMIC, 2);
        open();
        Stream.of(QueuePairState.INIT, QueuePairState.RTR, QueuePairState.RTS).forEach(connection::moveTo);
    }

    private void open() {
        transport = new Transport(this, this, dialect, Framing.NONE);
        var setup = new QueuePairSetup(1, QueuePairType.RC, 0, 0, 0, 0, new QueuePairCapacity(8, 8, 1, 1, 0), false);
        connection = (ReliableConnection) transport.open(new QpParts(setup, 0, this, this), _ -> extension);
        connection.configure(attributes, this);
    }

    void swap() {
        ByteBuffer checkpoint = ByteBuffer.allocate(connection.checkpointBytes());
        connection.checkpoint(checkpoint, 0);
        open();
        connection.restore(checkpoint.flip());
    }

    void post(int requests) {
        head += requests;
        connection.onSendsPosted();
    }

    void deliver(Gid source, PacketType type, int psn) {
        var packet = new Packet();
        packet.type = type;
        packet.destination = 1;
        packet.psn = psn;
        packet.ackRequested = true;
        packet.syndrome = Syndrome.ACK;
        packet.encode(buffer, 0);
        transport.onPacket(source, buffer, 0, packet.length());
    }

    @Override
    public long claim(int length) {
        claimed = length;
        return 0;
    }

    @Override
    public void commit() {
        var packet = new Packet();
        assertThat(packet.decode(buffer, 0, claimed)).isTrue();
        sent.add(packet);
    }

    @Override
    public int sendHead() {
        return head;
    }

    @Override
    public void readSend(int index, WorkRequest into) {
        into.opcode = Opcode.SEND;
    }

    @Override
    public void completeSend(int index, WorkRequest request, CompletionStatus status) {
        assertThat(status).isEqualTo(CompletionStatus.SUCCESS);
        completed.add(index);
    }

    @Override
    public int takeReceive() {
        return 0;
    }

    @Override
    public void readReceive(int token, BufferList into) {
        into.clear();
    }

    @Override
    public void completeReceive(
            int token,
            CompletionStatus status,
            CompletionOpcode opcode,
            long length,
            int flags,
            int immediate,
            int source) {}

    @Override
    public void flushReceives() {}

    @Override
    public Mapping translate(int key, int domain, int queuePair, long address, long length, int access) {
        return null;
    }

    @Override
    public boolean invalidate(int key, int domain, int queuePair) {
        return false;
    }

    @Override
    public CompletionStatus changeKey(WorkRequest request, int domain, int queuePair) {
        return CompletionStatus.LOC_PROT_ERR;
    }

    @Override
    public Route route(int addressHandle) {
        return null;
    }

    @Override
    public void raise(AsyncEvent.Type event, int number) {}

    @Override
    public void notifyCompletion(int completionQueue) {}

    @Override
    public long nowNs() {
        return 0;
    }

    @Override
    public Rings cardMemory() {
        return this;
    }

    @Override
    public long[] counters() {
        return new long[Counter.values().length];
    }

    @Override
    public Gid destination() {
        return PEER;
    }

    @Override
    public MemorySegment buffer() {
        return buffer;
    }

    @Override
    public boolean isPaused() {
        return false;
    }

    @Override
    public String kind() {
        return "qp";
    }

    @Override
    public Gid address() {
        return new Gid(0, 1);
    }

    @Override
    public Route resolve(Gid destination) {
        return this;
    }

    @Override
    public int receive(PacketHandler handler, int limit) {
        return 0;
    }

    @Override
    public void flush() {}

    @Override
    public void onInterrupt(Runnable interrupt) {}

    @Override
    public long arm() {
        return Long.MAX_VALUE;
    }

    @Override
    public void setPaused(boolean paused) {}

    @Override
    public long[] words(String name, int count) {
        return new long[count];
    }

    @Override
    public MemorySegment memory(String name, long bytes) {
        return Arena.ofAuto().allocate(bytes);
    }

    @Override
    public long[] replaceWords(String name, int count) {
        return new long[count];
    }

    @Override
    public String format() {
        return null;
    }

    @Override
    public Resource resource(String name, Supplier<Resource> maker) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void release(String name) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Resource domainResource(int domain) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Resource addressResource(int addressHandle) {
        throw new UnsupportedOperationException();
    }
}

package io.hotverbs.itest.simulation;

import io.hotverbs.testkit.Tap;
import io.hotverbs.transport.Transport;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.wire.Header;
import io.hotverbs.wire.Headers;
import io.hotverbs.wire.Operation;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.SendRow;
import io.hotverbs.wire.Service;
import io.hotverbs.wire.Syndrome;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;

/** Tells from the packets of one run's RC connections which {@link FastPath}s the transport has taken. */
final class FastPathWatch {
    private static final int PSN_MASK = 0xff_ffff;
    private static final int NO_PSN = -1;

    private record Address(Gid card, int queuePair) {}

    /** A row or a burst, by the PSNs that it takes. */
    private record Combined(boolean isRow, int firstPsn, int psns) {
        int distanceTo(int psn) {
            return (psn - firstPsn) & PSN_MASK;
        }
    }

    /** A queue pair, with the last row or burst that it sent, until it resends the start of that. */
    private static final class Sender {
        final int mtu;
        final Address peer;
        Combined unrepeated;

        Sender(int mtu, Address peer) {
            this.mtu = mtu;
            this.peer = peer;
        }
    }

    private final Map<Address, Sender> senders = new HashMap<>();
    private final Coverage coverage;

    /** The class that builds the first packet of a long message. */
    private Class<?> generalBuilder;

    FastPathWatch(Coverage coverage) {
        this.coverage = coverage;
    }

    void watch(Flow flow, int queuePair, int peerQueuePair) {
        senders.put(
                new Address(flow.requester.link.address(), queuePair),
                new Sender(flow.mtu.bytes(), new Address(flow.responder.link.address(), peerQueuePair)));
    }

    /** Notes a packet that {@code builder} has claimed and committed. */
    void onBuilt(MemorySegment bytes, Class<?> builder) {
        Packet packet = decodeRc(bytes);
        if (packet == null || packet.type.operation().isResponse() || !packet.type.isFirst()) {
            return;
        }
        if (!packet.type.isLast()) {
            generalBuilder = builder;
        } else if (generalBuilder != null && !builder.equals(generalBuilder)) {
            coverage.count(
                    switch (packet.type.operation()) {
                        case SEND -> FastPath.SHORT_SEND_BUILT;
                        case WRITE -> FastPath.SHORT_WRITE_BUILT;
                        case READ -> FastPath.SHORT_READ_BUILT;
                        default -> FastPath.SHORT_ATOMIC_BUILT;
                    });
        }
    }

    private static Packet decodeRc(MemorySegment bytes) {
        var packet = new Packet();
        return packet.decode(bytes, 0, (int) bytes.byteSize()) && packet.service == Service.RC ? packet : null;
    }

    void onSent(Gid destination, Sighting sighting, MemorySegment packet, boolean swapFollows) {
        Sender receiver = senders.get(new Address(destination, sighting.queuePair()));
        if (receiver == null) {
            return;
        }
        Sender sender = senders.get(receiver.peer);
        Combined combined = combined(packet, sender.mtu);
        if (Tap.isReadBurst(packet, 0)) {
            coverage.count(FastPath.BURST_OF_READ);
        } else if (combined != null) {
            sender.unrepeated = combined;
            count(combined, sighting, swapFollows);
        } else if (sighting.isAcknowledge()) {
            onAcknowledge(receiver.unrepeated, sighting);
        } else if (sender.unrepeated != null && sender.unrepeated.firstPsn == sighting.psn()) {
            sender.unrepeated = null;
        }
    }

    private void count(Combined sent, Sighting sighting, boolean swapFollows) {
        boolean row = sent.isRow;
        if (!row) {
            boolean sends = sighting.opcode() == PacketType.SEND_MIDDLE.opcode();
            coverage.count(sends ? FastPath.BURST_OF_SEND : FastPath.BURST_OF_WRITE);
        }
        coverage.countIf(
                sent.firstPsn + sent.psns - 1 > PSN_MASK,
                row ? FastPath.ROW_ACROSS_PSN_WRAP : FastPath.BURST_ACROSS_PSN_WRAP);
        coverage.countIf(swapFollows, row ? FastPath.ROW_BEFORE_SWAP : FastPath.BURST_BEFORE_SWAP);
        sighting.harm()
                .ifPresent(harm -> coverage.count(
                        switch (harm) {
                            case LOSS -> row ? FastPath.ROW_LOST : FastPath.BURST_LOST;
                            case DUPLICATION -> row ? FastPath.ROW_DUPLICATED : FastPath.BURST_DUPLICATED;
                            case REORDERING, DELAY -> row ? FastPath.ROW_LATE : FastPath.BURST_LATE;
                        }));
    }

    private void onAcknowledge(Combined sent, Sighting answer) {
        int distance = sent == null ? 0 : sent.distanceTo(answer.psn());
        if (distance > 0 && distance <= sent.psns) {
            coverage.countIf(!sent.isRow && Syndrome.isAck(answer.syndrome()), FastPath.BURST_ACCEPTED);
            coverage.countIf(
                    sent.isRow && distance < sent.psns && Syndrome.isRnrNak(answer.syndrome()),
                    FastPath.ROW_CUT_BY_RNR);
        }
    }

    /** Delivers a packet. The general path decodes into the transport's inbound packet, and the fast paths leave that alone. */
    void deliver(PacketHandler handler, Gid source, MemorySegment packet) {
        Packet decoded = behindFence(handler) instanceof Transport transport ? transport.inbound() : null;
        if (decoded != null) {
            decoded.psn = NO_PSN;
        }
        handler.onPacket(source, packet, 0, (int) packet.byteSize());
        Packet sent = decodeRc(packet);
        if (decoded != null && isRow(packet)) {
            coverage.count(decoded.psn == NO_PSN ? FastPath.ROW_PLACED : FastPath.ROW_UNPACKED);
        } else if (decoded != null && decoded.psn == NO_PSN && sent != null) {
            coverage.count(
                    sent.type.operation() == Operation.SEND ? FastPath.SHORT_SEND_PLACED : FastPath.SHORT_WRITE_PLACED);
            coverage.countIf(sent.type.has(Header.IMMEDIATE), FastPath.SHORT_IMMEDIATE_PLACED);
        }
    }

    /** The core hands the link a wrapper of the driver's handler. */
    private static Object behindFence(PacketHandler wrapper) {
        try {
            Method handler = wrapper.getClass().getDeclaredMethod("handler");
            handler.setAccessible(true);
            return handler.invoke(wrapper);
        } catch (ReflectiveOperationException changed) {
            throw new LinkageError(changed.toString(), changed);
        }
    }

    /** Returns null for a packet that takes one PSN. */
    private static Combined combined(MemorySegment packet, int mtu) {
        if (isRow(packet)) {
            int messages = 0;
            for (long at = Headers.BTH_BYTES; at < packet.byteSize(); messages++) {
                int length = SendRow.lengthAt(packet, at, packet.byteSize());
                Mismatch.require(length > 0, "a row", "one of its messages is empty or cut short");
                at += SendRow.sizeOf(length);
            }
            return new Combined(true, Headers.psn(Headers.readSequence(packet, 0)), messages);
        }
        var decoded = new Packet();
        return decoded.decode(packet, 0, (int) packet.byteSize()) && decoded.payloadLength > mtu
                ? new Combined(false, decoded.psn, decoded.payloadLength / mtu)
                : null;
    }

    private static boolean isRow(MemorySegment packet) {
        return Tap.isRow(packet, 0);
    }
}

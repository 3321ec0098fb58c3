package io.hotverbs.testkit.hfi1;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.verbs.Gid;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.opa.Frame;
import io.hotverbs.wire.opa.TidPacket;
import io.hotverbs.wire.pcap.Summary;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Consumer;

/** A frame that a card has put on the wire. It reads as {@code TID_WRITE_DATA 5:94}. */
public record Sent(long timeNs, Gid source, Gid destination, MemorySegment bytes) {
    public Frame frame() {
        var frame = new Frame();
        assertThat(frame.decode(bytes, 0, (int) bytes.byteSize())).isTrue();
        return frame;
    }

    public Packet ordinary() {
        var packet = new Packet();
        assertThat(packet.decodeUnpadded(bytes, frame().headerBytes(), frame().contentBytes))
                .isTrue();
        return packet;
    }

    public TidPacket tid() {
        var packet = new TidPacket();
        assertThat(packet.decode(bytes, frame().headerBytes(), frame().contentBytes))
                .isTrue();
        return packet;
    }

    private Summary summary() {
        return Summary.ofOmniPath(bytes, 0, (int) bytes.byteSize());
    }

    /** Returns whether this is its name, or its name and PSN. */
    public boolean is(String line) {
        return line.equals(line.contains(" ") ? toString() : name());
    }

    public String name() {
        return summary().name();
    }

    public boolean isTidData() {
        return name().startsWith("TID_") && tid().opcode.isData();
    }

    public MemorySegment payload() {
        long length = summary().payloadBytes();
        return bytes.asSlice(frame().headerBytes() + frame().contentBytes - length, length);
    }

    /** Returns where in a {@link Station}'s memory the payload comes from. */
    public long sourceOffset() {
        return (int) payload().get(JAVA_LONG_UNALIGNED, 0);
    }

    public List<Integer> entries() {
        return payload()
                .elements(JAVA_INT_UNALIGNED)
                .map(entry -> entry.get(JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN), 0))
                .toList();
    }

    public Sent copy() {
        return new Sent(timeNs, source, destination, MemorySegment.ofArray(bytes.toArray(JAVA_BYTE)));
    }

    /** Returns a copy with other TID headers. */
    public Sent with(Consumer<TidPacket> change) {
        Sent copy = copy();
        TidPacket packet = tid();
        change.accept(packet);
        packet.encode(copy.bytes, frame().headerBytes());
        return copy;
    }

    @Override
    public String toString() {
        Summary summary = summary();
        return summary.name() + " " + summary.psn();
    }
}

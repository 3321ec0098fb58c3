package org.example.tiny;

import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** A posted request as it lies in a ring. A receive uses only the id, the buffers and the length. */
record Request(long id, Opcode opcode, int flags, int immediate, Range remote, List<Range> buffers, ByteBuffer inline) {
    static final int MAX_BUFFERS = 4;
    static final int MAX_INLINE = 64;
    static final int BYTES = 44 + 16 * MAX_BUFFERS + MAX_INLINE;

    static Request of(WorkRequest posted) {
        var remote = new Range(posted.remoteKey, posted.remoteAddress, (int) posted.length());
        ByteBuffer inline = posted.has(SendFlags.INLINE)
                ? posted.inlineData
                        .asSlice(posted.inlineOffset, posted.inlineLength)
                        .asByteBuffer()
                : ByteBuffer.allocate(0);
        return new Request(
                posted.id, posted.opcode, posted.flags, posted.immediate, remote, rangesOf(posted.buffers), inline);
    }

    static Request receive(long id, BufferList buffers) {
        var room = new Range(0, 0, (int) buffers.totalLength());
        return new Request(id, Opcode.SEND, 0, 0, room, rangesOf(buffers), ByteBuffer.allocate(0));
    }

    private static List<Range> rangesOf(BufferList list) {
        return IntStream.range(0, list.size())
                .mapToObj(i -> new Range(list.key(i), list.address(i), (int) list.length(i)))
                .toList();
    }

    int length() {
        return remote.length();
    }

    boolean has(SendFlags option) {
        return (flags & option.bits()) != 0;
    }

    void write(ByteBuffer out) {
        remote.write(out.putLong(id).putInt(opcode.code()).putInt(flags).putInt(immediate));
        out.putInt(buffers.size());
        buffers.forEach(buffer -> buffer.write(out));
        out.putInt(inline.remaining()).put(inline.duplicate());
    }

    static Request read(ByteBuffer in) {
        return new Request(
                in.getLong(),
                Codes.opcode(in.getInt()),
                in.getInt(),
                in.getInt(),
                Range.read(in),
                readRanges(in),
                readInline(in));
    }

    private static List<Range> readRanges(ByteBuffer in) {
        return IntStream.range(0, in.getInt()).mapToObj(_ -> Range.read(in)).toList();
    }

    private static ByteBuffer readInline(ByteBuffer in) {
        int length = in.getInt();
        return in.slice(in.position(), length);
    }
}

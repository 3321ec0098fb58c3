package io.hotverbs.testkit;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.hotverbs.wire.Headers;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.SendRow;
import io.hotverbs.wire.Service;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Joins consecutive short SENDs into a {@link SendRow}, as a sender of release 0.1.0 does. Other packets pass unchanged. */
public final class RowJoiner {
    private static final int LONGEST_SEND = 256;
    private static final int PSN_MASK = 0xff_ffff;

    private record Send(Packet headers, byte[] bytes) {}

    private final Consumer<byte[]> out;
    private final List<Send> row = new ArrayList<>();
    private int rowBytes;

    public RowJoiner(Consumer<byte[]> out) {
        this.out = out;
    }

    public static boolean isRow(MemorySegment buffer, long offset) {
        return Headers.opcode(Headers.readHead(buffer, offset)) == SendRow.OPCODE;
    }

    /** Takes a packet, which may be held until the next {@link #flush}. */
    public void add(byte[] bytes, int maxRowBytes) {
        var packet = new Packet();
        boolean joins = packet.decode(MemorySegment.ofArray(bytes), 0, bytes.length)
                && packet.service == Service.RC
                && packet.type == PacketType.SEND_ONLY
                && !packet.solicited
                && packet.payloadLength > 0
                && packet.payloadLength <= Math.min(LONGEST_SEND, maxRowBytes);
        if (!joins || !continuesRow(packet) || rowBytes + SendRow.sizeOf(packet.payloadLength) > maxRowBytes) {
            flush();
        }
        if (joins) {
            row.add(new Send(packet, bytes));
            rowBytes += SendRow.sizeOf(packet.payloadLength);
        } else {
            out.accept(bytes);
        }
    }

    private boolean continuesRow(Packet next) {
        return !row.isEmpty()
                && next.destination == row.getLast().headers.destination
                && next.psn == ((row.getLast().headers.psn + 1) & PSN_MASK);
    }

    public void flush() {
        if (!row.isEmpty()) {
            out.accept(row.size() == 1 ? row.getFirst().bytes : encode());
        }
        row.clear();
        rowBytes = 0;
    }

    private byte[] encode() {
        byte[] bytes = new byte[Headers.BTH_BYTES + rowBytes];
        var buffer = MemorySegment.ofArray(bytes);
        Packet first = row.getFirst().headers;
        Headers.writeBth(buffer, 0, Headers.head(SendRow.OPCODE, false, 0, first.destination), first.psn, false);
        int at = Headers.BTH_BYTES;
        for (Send send : row) {
            buffer.set(JAVA_INT_UNALIGNED, at, send.headers.payloadLength);
            System.arraycopy(
                    send.bytes, Headers.BTH_BYTES, bytes, at + SendRow.PREFIX_BYTES, send.headers.payloadLength);
            at += SendRow.sizeOf(send.headers.payloadLength);
        }
        return bytes;
    }
}

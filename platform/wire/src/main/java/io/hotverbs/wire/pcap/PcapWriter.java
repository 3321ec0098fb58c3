package io.hotverbs.wire.pcap;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hotverbs.wire.ip.Envelope;
import io.hotverbs.wire.ip.Icrc;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;

/** Writes RoCE packets as a pcap file of Ethernet frames, making up what a link does not show of their headers. */
public final class PcapWriter implements Closeable {

    private static final int SNAPSHOT_BYTES = 1 << 16;
    private static final int RECORD_BYTES = 16;
    private static final int ETHERNET_BYTES = 14;

    /** The start of an Ethernet address that no maker owns. */
    private static final char LOCAL_MAC = 0x0200;

    private final OutputStream out;
    private final ByteBuffer record = ByteBuffer.allocate(SNAPSHOT_BYTES);
    private final Icrc icrc = new Icrc();

    /** Each packet is one write, so a file that is not buffered is whole at any moment. */
    public PcapWriter(OutputStream out) throws IOException {
        this.out = out;
        record.order(ByteOrder.LITTLE_ENDIAN)
                .putInt(PcapRecords.MICROSECONDS)
                .putChar((char) 2)
                .putChar((char) 4);
        record.putLong(0).putInt(SNAPSHOT_BYTES).putInt(LinkLayer.ETHERNET);
        out.write(record.array(), 0, record.position());
    }

    /** {@code envelope} has the addresses. */
    public void write(Instant time, Envelope envelope, MemorySegment buffer, long at, int length) throws IOException {
        envelope.datagramBytes = length + Icrc.BYTES;
        int frameBytes = ETHERNET_BYTES + envelope.length() + envelope.datagramBytes;
        record.clear()
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt((int) time.getEpochSecond())
                .putInt(time.getNano() / 1000);
        record.putInt(frameBytes).putInt(frameBytes).order(ByteOrder.BIG_ENDIAN);
        record.putChar(LOCAL_MAC)
                .putInt((int) envelope.destinationLow)
                .putChar(LOCAL_MAC)
                .putInt((int) envelope.sourceLow);
        envelope.encode(record.putChar(envelope.isIpv4() ? LinkLayer.IPV4 : LinkLayer.IPV6));
        int datagram = record.position();
        MemorySegment.copy(buffer, JAVA_BYTE, at, record.array(), datagram, length);
        icrc.seal(envelope, record, datagram);
        envelope.addUdpChecksum(record, RECORD_BYTES + ETHERNET_BYTES);
        out.write(record.array(), 0, RECORD_BYTES + frameBytes);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}

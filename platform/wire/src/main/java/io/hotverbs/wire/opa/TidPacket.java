package io.hotverbs.wire.opa;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * The headers of a TID RDMA packet from the base transport header on, as reusable plain data. A field that the
 * {@link #opcode} lacks is sent as 0, and holds anything when it has been read.
 */
public final class TidPacket {

    public static final int HEADER_BYTES = 48;

    /** A destination with this in bits 23:16 is an adapter's receive context, and a KDETH follows. */
    public static final int KDETH_PREFIX = 0x80;

    private static final ValueLayout.OfLong LONG = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfInt INT = JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfLong KDETH = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final int LOW_24 = 0xff_ffff;
    private static final int DEFAULT_PARTITION = 0xffff;
    private static final int SPEAKS_OPFN = 1 << 24;
    private static final int KDETH_VERSION = 1;
    private static final int SUPPRESS = 1 << 29;
    private static final int URGENT = 1 << 28;
    private static final int LARGE_UNITS = 1 << 15;

    public TidOpcode opcode = TidOpcode.ACK;

    /** The {@linkplain #destinationOf adapter's address} that the packet goes to. */
    public int destination;

    /** An IB PSN in requests and WRITE_RESP, and a flow PSN in all others. */
    public int psn;

    public boolean ackRequested;

    public boolean suppressHeader;
    public boolean urgent;
    public int tidControl;
    public int tidPair;

    /** In bytes. */
    public int tidOffset;

    public int jobKey;

    public long address;
    public int remoteKey;
    public long messageLength;

    public int syndrome;
    public int msn;

    /** A segment's first flow PSN; in the answer to a RESYNC, the last that arrived. */
    public int flowPsn;

    /** The destination for a segment's data. */
    public int flowDestination;

    /** The IB PSN that a READ_RESP or an ACK stands for. */
    public int verbsPsn;

    /** The queue pair that the packet is really for. */
    public int verbsQueuePair;

    public int payloadLength;

    public TidPacket() {}

    public static int destinationOf(int prefix, int flow, int context) {
        return (prefix << 16) | (flow << 11) | context;
    }

    public int flow() {
        return (destination >>> 11) & 0x1f;
    }

    public int context() {
        return destination & 0xff;
    }

    /** Returns whether the base transport header at this place is that of a KDETH packet. */
    public static boolean startsAt(MemorySegment buffer, long at) {
        return Byte.toUnsignedInt(buffer.get(JAVA_BYTE, at + 5)) == KDETH_PREFIX;
    }

    /** Returns the first word of the KDETH. */
    public int kdeth() {
        int data = (suppressHeader ? SUPPRESS : 0)
                | (urgent ? URGENT : 0)
                | (tidControl << 26)
                | (tidPair << 16)
                | LARGE_UNITS
                | (tidOffset / 64);
        return (KDETH_VERSION << 30) | (opcode.isData() ? data : 0);
    }

    /** Writes the headers, and returns the offset of the payload. */
    public long encode(MemorySegment buffer, long at) {
        boolean offers = opcode == TidOpcode.READ_REQ || opcode == TidOpcode.WRITE_RESP;
        boolean acknowledges = opcode == TidOpcode.ACK;
        buffer.set(
                LONG,
                at,
                words((opcode.code << 24) | DEFAULT_PARTITION, (opcode.isRequest() ? SPEAKS_OPFN : 0) | destination));
        buffer.set(INT, at + 8, (ackRequested ? Integer.MIN_VALUE : 0) | psn);
        buffer.set(KDETH, at + 12, words(jobKey, kdeth()));
        if (opcode.isRequest()) {
            buffer.set(LONG, at + 20, address);
            buffer.set(LONG, at + 28, words(remoteKey, (int) messageLength));
        } else {
            boolean hasAeth = acknowledges || offers || opcode == TidOpcode.READ_RESP;
            buffer.set(LONG, at + 20, hasAeth ? words((syndrome << 24) | (msn & LOW_24), 0) : 0);
            buffer.set(LONG, at + 28, acknowledges ? words(0, flowPsn) : 0);
        }
        if (offers || acknowledges) {
            buffer.set(LONG, at + 36, words(offers ? flowPsn : verbsPsn, flowDestination));
        } else {
            buffer.set(LONG, at + 36, opcode == TidOpcode.READ_RESP ? words(0, verbsPsn) : 0);
        }
        buffer.set(INT, at + 44, verbsQueuePair);
        return at + HEADER_BYTES;
    }

    private static long words(int high, int low) {
        return ((long) high << Integer.SIZE) | Integer.toUnsignedLong(low);
    }

    /** Reads the headers of {@code length} bytes without padding. Returns false if they are no TID packet. */
    public boolean decode(MemorySegment buffer, long at, int length) {
        TidOpcode found = length < HEADER_BYTES ? null : TidOpcode.of(Byte.toUnsignedInt(buffer.get(JAVA_BYTE, at)));
        if (found == null) {
            return false;
        }
        opcode = found;
        payloadLength = length - HEADER_BYTES;
        long destinationAndPsn = buffer.get(LONG, at + 4);
        destination = (int) (destinationAndPsn >>> 32) & LOW_24;
        ackRequested = (int) destinationAndPsn < 0;
        psn = (int) destinationAndPsn & Integer.MAX_VALUE;
        decodeBody(buffer, at);
        return decodeKdeth(buffer.get(KDETH, at + 12));
    }

    private boolean decodeKdeth(long kdeth) {
        int first = (int) kdeth;
        suppressHeader = (first & SUPPRESS) != 0;
        urgent = (first & URGENT) != 0;
        tidControl = (first >>> 26) & 3;
        tidPair = (first >>> 16) & 0x3ff;
        tidOffset = (first & 0x7fff) * ((first & LARGE_UNITS) != 0 ? 64 : 4);
        jobKey = (int) (kdeth >>> 32) & 0xffff;
        return first >>> 30 == KDETH_VERSION;
    }

    private void decodeBody(MemorySegment buffer, long at) {
        address = buffer.get(LONG, at + 20);
        syndrome = (int) (address >>> 56);
        msn = (int) (address >>> 32) & LOW_24;
        long third = buffer.get(LONG, at + 28);
        long fourth = buffer.get(LONG, at + 36);
        remoteKey = (int) (third >>> 32);
        messageLength = Integer.toUnsignedLong((int) third);
        flowDestination = (int) fourth & LOW_24;
        flowPsn = (int) (opcode == TidOpcode.ACK ? third : fourth >>> 32) & Integer.MAX_VALUE;
        verbsPsn = (int) (opcode == TidOpcode.ACK ? fourth >>> 32 : fourth) & Integer.MAX_VALUE;
        verbsQueuePair = buffer.get(INT, at + 44) & LOW_24;
    }
}

package io.hotverbs.wire.pcap;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pcapng format: sections, each with its own byte order and interfaces. */
final class PcapngBlocks implements CaptureReader {

    static final int SECTION = 0x0a0d0d0a;
    private static final int INTERFACE = 1;
    private static final int OLD_PACKET = 2;
    private static final int SIMPLE_PACKET = 3;
    private static final int PACKET = 6;

    private static final int BYTE_ORDER_MARK = 0x1a2b3c4d;
    private static final int RESOLUTION_OPTION = 9;
    private static final int MAX_INTERFACES = 1 << 16;

    /** The type, and the length before and after the body. */
    private static final int FRAMING_BYTES = 12;

    private record Interface(int linkType, double tickNs) {}

    private final Bytes file;
    private final List<Interface> interfaces = new ArrayList<>();
    private long timeNs;

    PcapngBlocks(Bytes file) {
        this.file = file;
    }

    @Override
    public @Nullable CapturedFrame next() throws IOException {
        try {
            while (!file.hasEnded()) {
                ByteBuffer header = file.take(8);
                int type = header.getInt(0);
                int taken = type == SECTION ? beginSection() : 0;
                ByteBuffer body = file.take(header.order(file.order).getInt(4) - FRAMING_BYTES - taken);
                if (file.take(4).getInt() != header.getInt(4)) {
                    throw new IOException("a block's two lengths differ");
                }
                if (type == INTERFACE) {
                    addInterface(body);
                } else if (type == PACKET || type == OLD_PACKET || type == SIMPLE_PACKET) {
                    return frameIn(type, body);
                }
            }
            return null;
        } catch (IndexOutOfBoundsException tooShort) {
            throw new IOException("a block is too short for what it says it holds", tooShort);
        }
    }

    private int beginSection() throws IOException {
        interfaces.clear();
        int mark = file.take(Integer.BYTES).order(ByteOrder.BIG_ENDIAN).getInt();
        file.order = mark == BYTE_ORDER_MARK ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        return Integer.BYTES;
    }

    private void addInterface(ByteBuffer body) throws IOException {
        if (interfaces.size() == MAX_INTERFACES) {
            throw new IOException("it has more than " + MAX_INTERFACES + " interfaces");
        }
        double tickNs = 1000;
        for (int option = 8; option < body.limit(); option += 4 + ((body.getChar(option + 2) + 3) & ~3)) {
            if (body.getChar(option) == RESOLUTION_OPTION) {
                byte resolution = body.get(option + 4);
                tickNs = resolution < 0 ? Math.scalb(1e9, -(resolution & 0x7f)) : Math.pow(10, 9 - resolution);
            }
        }
        interfaces.add(new Interface(body.getChar(0), tickNs));
    }

    private CapturedFrame frameIn(int type, ByteBuffer body) throws IOException {
        int index = type == PACKET ? body.getInt(0) : type == OLD_PACKET ? body.getChar(0) : 0;
        if (index < 0 || index >= interfaces.size()) {
            throw new IOException("a packet names the interface " + index + ", which is not described");
        }
        Interface source = interfaces.get(index);
        if (type == SIMPLE_PACKET) {
            return new CapturedFrame(
                    timeNs, source.linkType, body.slice(4, Math.min(body.getInt(0), body.limit() - 4)));
        }
        long ticks = ((long) body.getInt(4) << 32) | Integer.toUnsignedLong(body.getInt(8));
        long wholeNs = (long) source.tickNs;
        timeNs = ticks * wholeNs + (long) (ticks * (source.tickNs - wholeNs));
        return new CapturedFrame(timeNs, source.linkType, body.slice(20, body.getInt(12)));
    }
}

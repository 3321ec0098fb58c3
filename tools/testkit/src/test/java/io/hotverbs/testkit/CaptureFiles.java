package io.hotverbs.testkit;

import io.hotverbs.wire.Packet;
import io.hotverbs.wire.PacketType;
import io.hotverbs.wire.ip.Envelope;
import io.hotverbs.wire.ip.Icrc;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** The same traffic in the forms that capture tools save: an IPv4 SEND, an ARP frame and an IPv6 WRITE. */
public final class CaptureFiles {

    public enum Form {
        PCAP(1, "020000000001020000000002", ""),
        VLAN_IN_VLAN(1, "02000000000102000000000288a8000581006007", ""),
        LINUX_COOKED(113, "0000000100060200000000020000", ""),
        LINUX_COOKED_2(276, "", "000000000002000100060200000000020000"),
        BIG_ENDIAN_NANOSECONDS(1, "020000000001020000000002", ""),
        PCAPNG(1, "020000000001020000000002", ""),
        BIG_ENDIAN_PCAPNG(113, "0000000100060200000000020000", ""),
        GZIPPED_PCAPNG(1, "020000000001020000000002", "");

        final int linkType;
        final String beforeType;
        final String afterType;

        Form(int linkType, String beforeType, String afterType) {
            this.linkType = linkType;
            this.beforeType = beforeType;
            this.afterType = afterType;
        }
    }

    private CaptureFiles() {}

    /** The frames are 1.5 ms apart. */
    public static byte[] sample(Form form) {
        List<byte[]> frames = List.of(
                frame(form, "0800", ip(PacketType.SEND_ONLY, 0xffff_c000_0201L)),
                frame(form, "0806", new byte[28]),
                frame(form, "86dd", ip(PacketType.WRITE_ONLY, 1)));
        ByteBuffer file = ByteBuffer.allocate(1024)
                .order(form.name().startsWith("BIG") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        if (form.name().endsWith("PCAPNG")) {
            writeBlocks(file, form, frames);
        } else {
            writeRecords(file, form, frames);
        }
        byte[] bytes = Arrays.copyOf(file.array(), file.position());
        return form == Form.GZIPPED_PCAPNG ? gzipped(bytes) : bytes;
    }

    private static byte[] ip(PacketType type, long source) {
        var packet = new Packet();
        packet.type = type;
        packet.destination = 17;
        packet.psn = 4711;
        packet.payloadLength = 5;
        var envelope = new Envelope();
        envelope.address(0, source, 0, source + 1);
        envelope.identification = 99;
        envelope.datagramBytes = packet.length() + Icrc.BYTES;
        ByteBuffer bytes = ByteBuffer.allocate(envelope.length() + envelope.datagramBytes);
        envelope.encode(bytes);
        packet.encode(MemorySegment.ofArray(bytes.array()), envelope.length());
        new Icrc().seal(envelope, bytes, envelope.length());
        return bytes.array();
    }

    /** It ends in a frame checksum, which some cards pass on. */
    private static byte[] frame(Form form, String type, byte[] content) {
        return HexFormat.of()
                .parseHex(
                        form.beforeType + type + form.afterType + HexFormat.of().formatHex(content) + "01020304");
    }

    private static void writeRecords(ByteBuffer file, Form form, List<byte[]> frames) {
        boolean nanoseconds = form == Form.BIG_ENDIAN_NANOSECONDS;
        file.putInt(nanoseconds ? 0xa1b23c4d : 0xa1b2c3d4)
                .putChar((char) 2)
                .putChar((char) 4)
                .putLong(0)
                .putInt(65_535)
                .putInt(form.linkType);
        for (int i = 0; i < frames.size(); i++) {
            byte[] frame = frames.get(i);
            file.putInt(1_700_000_000)
                    .putInt(i * (nanoseconds ? 1_500_000 : 1500))
                    .putInt(frame.length)
                    .putInt(frame.length)
                    .put(frame);
        }
    }

    /** The packets are of the second interface, which counts nanoseconds. */
    private static void writeBlocks(ByteBuffer file, Form form, List<byte[]> frames) {
        block(
                file,
                0x0a0d0d0a,
                () -> file.putInt(0x1a2b3c4d)
                        .putChar((char) 1)
                        .putChar((char) 0)
                        .putLong(-1));
        block(file, 1, () -> file.putChar((char) 105).putChar((char) 0).putInt(0));
        block(
                file,
                1,
                () -> file.putChar((char) form.linkType)
                        .putChar((char) 0)
                        .putInt(0)
                        .putChar((char) 9)
                        .putChar((char) 1)
                        .put(new byte[] {9, 0, 0, 0})
                        .putInt(0));
        for (int i = 0; i < frames.size(); i++) {
            byte[] frame = frames.get(i);
            int timeNs = i * 1_500_000;
            block(
                    file,
                    6,
                    () -> file.putInt(1)
                            .putInt(400_000_000)
                            .putInt(timeNs)
                            .putInt(frame.length)
                            .putInt(frame.length)
                            .put(frame));
            block(file, 4, () -> file.putInt(0));
        }
    }

    private static void block(ByteBuffer file, int type, Runnable body) {
        int start = file.position();
        file.putInt(type).putInt(0);
        body.run();
        int length = ((file.position() + 3) & ~3) + 4 - start;
        file.putInt(start + 4, length).position(start + length - 4).putInt(length);
    }

    private static byte[] gzipped(byte[] bytes) {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        } catch (IOException impossible) {
            throw new AssertionError(impossible);
        }
        return packed.toByteArray();
    }
}

package io.hotverbs.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds the codec against what Linux Soft-RoCE put on the wire. */
class SoftRoceCapturesTest {
    private static final Path CAPTURES = Path.of(System.getProperty("hotverbs.root"), "../shared/captures");
    private static final int FILE_HEADER = 24;
    private static final int RECORD_HEADER = 16;
    private static final int ETHERNET = 14;
    private static final int UDP = 8;
    private static final int ICRC = 4;

    @Test
    void everyPacketEncodesBackToTheSameBytes() throws IOException {
        assumeTrue(
                Boolean.getBoolean("hotverbs.shared.required") || Files.isDirectory(CAPTURES),
                "the reference captures are not beside this clone");
        Set<PacketType> seen = EnumSet.noneOf(PacketType.class);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(CAPTURES, "{rc,uc,ud}-*.pcap")) {
            for (Path file : files) {
                transportPackets(file).forEach(bytes -> seen.add(roundTrip(bytes)));
            }
        }
        assertThat(seen).isEqualTo(EnumSet.range(PacketType.SEND_FIRST, PacketType.FETCH_ADD));
    }

    private static PacketType roundTrip(byte[] bytes) {
        var packet = new Packet();
        assertThat(packet.decode(MemorySegment.ofArray(bytes), 0, bytes.length)).isTrue();
        byte[] again = new byte[packet.length()];
        int payload = (int) packet.encode(MemorySegment.ofArray(again), 0);
        System.arraycopy(bytes, payload, again, payload, packet.payloadLength);
        assertThat(again).as("%s", packet.type).isEqualTo(bytes);
        return packet.type;
    }

    private static List<byte[]> transportPackets(Path file) throws IOException {
        ByteBuffer pcap = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        List<byte[]> packets = new ArrayList<>();
        for (int at = FILE_HEADER; at < pcap.limit(); ) {
            int frame = at + RECORD_HEADER;
            at = frame + pcap.getInt(at + 8);
            int udp = frame + ETHERNET + (pcap.get(frame + ETHERNET) >> 4 == 4 ? 20 : 40);
            int end = udp + Short.toUnsignedInt(Short.reverseBytes(pcap.getShort(udp + 4)));
            byte[] packet = new byte[end - ICRC - udp - UDP];
            pcap.get(udp + UDP, packet);
            packets.add(packet);
        }
        return packets;
    }
}

package io.hotverbs.wire.pcap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.testkit.CaptureFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CaptureFilesTest {

    private static Dissection read(byte[] file) throws IOException {
        return Dissection.of(new ByteArrayInputStream(file));
    }

    @ParameterizedTest
    @EnumSource
    void everyFormGivesTheSamePackets(CaptureFiles.Form form) throws IOException {
        assertThat(read(CaptureFiles.sample(form)))
                .isEqualTo(new Dissection(
                        3,
                        2,
                        0,
                        null,
                        List.of(
                                new DecodedPacket(
                                        1, 0, "192.0.2.1", "192.0.2.2", 0x04, "SEND_ONLY", 17, 4711, 5, "", true, 2),
                                new DecodedPacket(
                                        3,
                                        3000,
                                        "0:0:0:0:0:0:0:1",
                                        "0:0:0:0:0:0:0:2",
                                        0x0a,
                                        "WRITE_ONLY",
                                        17,
                                        4711,
                                        5,
                                        "0 bytes",
                                        true,
                                        2))));
    }

    @Test
    void aFileThatEndsEarlyGivesWhatItHasAndSaysSo() throws IOException {
        byte[] file = CaptureFiles.sample(CaptureFiles.Form.PCAP);
        Dissection cut = read(Arrays.copyOf(file, file.length - 1));

        assertThat(cut.packets()).hasSize(1);
        assertThat(cut.problem()).isEqualTo("after frame 2, it ends in mid-record");
    }

    @Test
    void aChangedByteIsABadIcrc() throws IOException {
        byte[] file = CaptureFiles.sample(CaptureFiles.Form.PCAP);
        file[file.length - 12] ^= 1;

        assertThat(read(file).badIcrc()).isOne();
    }

    @Test
    void otherFilesAndHugeRecordsAreRefused() {
        byte[] file = CaptureFiles.sample(CaptureFiles.Form.PCAP);
        file[24 + 11] = 0x7f;

        assertThatThrownBy(() -> read(file)).hasMessageContaining("the limit is 16777216");
        assertThatThrownBy(() -> read(new byte[0])).hasMessage("it is neither pcap nor pcapng");
    }

    /** The ICRC is computed here from its definition: ones for the missing LRH and for the fields that switches change. */
    @Test
    void roceV1IsDecoded() throws IOException {
        String addresses = "fe800000000000000000000000000001" + "fe800000000000000000000000000002";
        String payload = "01020304";
        var icrc = new CRC32();
        icrc.update(HexFormat.of()
                .parseHex("ff".repeat(8) + "6fffffff00141bff" + addresses + "0400ffffff00001100001267" + payload));
        byte[] frame = HexFormat.of()
                .parseHex("0200000000010200000000028915" + "6680000000141b40" + addresses + "0400ffff0000001100001267"
                        + payload + HexFormat.of().toHexDigits(Integer.reverseBytes((int) icrc.getValue())));
        byte[] file = ByteBuffer.allocate(24 + 16 + frame.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(CaptureFiles.sample(CaptureFiles.Form.PCAP), 0, 24)
                .putLong(0)
                .putInt(frame.length)
                .putInt(frame.length)
                .put(frame)
                .array();

        assertThat(read(file).packets())
                .containsExactly(new DecodedPacket(
                        1, 0, "fe80:0:0:0:0:0:0:1", "fe80:0:0:0:0:0:0:2", 0x04, "SEND_ONLY", 17, 4711, 4, "", true, 1));
        file[file.length - 5] ^= 1;
        assertThat(read(file).badIcrc()).isOne();
    }
}

package io.hotverbs.wire.pcap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.testkit.CaptureFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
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
                                        1, 0, "192.0.2.1", "192.0.2.2", 0x04, "SEND_ONLY", 17, 4711, 5, "", true),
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
                                        true))));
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
}

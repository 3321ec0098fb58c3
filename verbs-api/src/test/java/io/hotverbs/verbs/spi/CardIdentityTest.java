package io.hotverbs.verbs.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CardIdentityTest {
    private static final CardIdentity CARD = new CardIdentity("sim", "0000:0001", "1", Set.of());

    @ParameterizedTest
    @CsvSource({
        "1.27.0, 1.27.0, 0x1001b0000",
        "0.264.005, 0.264.005, 0x1080005",
        "v1.25, 1.25, 0x100190000",
        "16.35.2000 (MT_0000000080), 16.35.2000, 0x10002307d0",
        "' V7\r\n', 7, 0x700000000"
    })
    void firmwareIsReadAsToolsPrintIt(String printed, String numbers, long packed) {
        assertThat(CARD.withFirmware(printed).firmware()).isEqualTo(numbers);
        assertThat(CARD.withFirmware(printed).packedFirmware()).isEqualTo(packed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1.x", "1.2.3.4", "1.", "1 2", "1,25"})
    void otherTextIsRefused(String text) {
        assertThatThrownBy(() -> CARD.withFirmware(text)).hasMessageContaining("not '" + text + "'");
    }
}

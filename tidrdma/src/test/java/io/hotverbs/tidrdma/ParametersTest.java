package io.hotverbs.tidrdma;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParametersTest {
    @Test
    @DisplayName("scenario 4: the bits of OPFN")
    void encoding() {
        assertThat(Parameters.of(1, 32, 14, true).bits()).isEqualTo(0x018007EE02201841L);
        assertThat(Parameters.of(3, 32, 18, false).bits()).isEqualTo(0x038007F200201841L);
    }

    @Test
    void decoding() {
        var peer = new Parameters(0x038007F200201841L);

        assertThat(List.of(peer.context(), peer.segmentPages(), peer.timeoutCode(), peer.jobKey(), peer.readSegments()))
                .containsExactly(3, 64, 18, 32, 6);
        assertThat(peer.urgent()).isFalse();
        assertThat(peer.isConsent()).isTrue();
    }

    @ParameterizedTest
    @DisplayName("G2: the code alone, unset parameters and another code are no consent")
    @ValueSource(longs = {0x1, 0x0000FFE000000001L, 0x018007EE02201842L})
    void refusals(long bits) {
        assertThat(new Parameters(bits).isConsent()).isFalse();
    }
}

package io.hotverbs.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.fabric.link.Faults;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.CardSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CardSettingsTest {
    @Test
    void caseSpacesAndTypesDoNotMatter() {
        CardSettings typed = CardSettings.parse(
                Map.of("Name", "a", "MODEL", " Sim ", "link", "SHM", "loss", 0.25, "seed", " 7", "service.pid", "x"));

        assertThat(typed)
                .isEqualTo(CardSettings.parse(
                        CardSpec.of("a", "sim").link("shm").loss(0.25).seed(7).settings()));
        assertThat(typed.faults()).isEqualTo(new Faults(0.25, 0, 0, 0, 7));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            name     | a)(b | name must be 1 to 63 letters
            model    | mlx5 | model must be sim or hip08 or hfi1, not 'mlx5'
            flags    | srq  | flags must be empty on this model, not 'srq'
            link     | tcp  | link must be local or shm or udp, not 'tcp'
            firmware | 1.x  | firmware must be up to three numbers
            address  | host | address must be an IPv4 or IPv6 address of one host, not 'host'
            loss     | 1.5  | loss must be a probability from 0 to 1, not '1.5'
            loss     | NaN  | loss must be a probability
            delay.us | -1   | delay.us must be 0 to 10000000 microseconds
            los      | 0.1  | there is no setting 'los'
            """)
    void aBadSettingIsNamed(String key, String value, String message) {
        var properties = new HashMap<>(CardSpec.of("a", "sim").settings());
        properties.put(key, value);

        assertThatThrownBy(() -> CardSettings.parse(properties))
                .isInstanceOf(VerbsException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void flagsAreReadHoweverTheyAreListed() {
        for (Object flags :
                List.of("mw,srq", " SRQ , mw, ", "srq mw", List.of("mw", "srq"), new String[] {"srq", "mw"})) {
            assertThat(CardSettings.parse(Map.of("name", "a", "model", "hip08", "flags", flags))
                            .identity()
                            .flags())
                    .containsExactlyInAnyOrder("mw", "srq");
        }
        assertThat(CardSettings.parse(CardSpec.of("a", "hip08").flags(List.of()).settings())
                        .identity()
                        .flags())
                .isEmpty();
        assertThatThrownBy(() -> CardSettings.parse(Map.of("name", "a", "model", "hip08", "flags", "xrc")))
                .hasMessageStartingWith("flags must be some of atomic,");
    }
}

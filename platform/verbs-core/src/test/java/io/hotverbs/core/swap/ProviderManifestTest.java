package io.hotverbs.core.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Provider;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.osgi.framework.Version;

class ProviderManifestTest {
    private static final Map<String, Object> ATTRIBUTES = Map.of(
            Provider.NAMESPACE,
            "x",
            "pci",
            List.of("19E5:A222"),
            "firmware",
            "[1.25,2)",
            "flags",
            "srq",
            "writes",
            "x.2",
            "reads",
            List.of("x.1", "x.2"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            19e5:a222 | 1.25.0  | srq | x.1 |
            19e5:a222 | 1.100.5 | srq |     |
            8086:24f0 | 1.25.0  | srq | x.1 | x:1.2.3 drives the PCI ids [19e5:a222], and the card is 8086:24f0
            19e5:a222 | 1.3     | srq | x.1 | x:1.2.3 needs firmware [1.25.0,2.0.0), and the card has 1.3
            19e5:a222 | 1.25.0  | mw  | x.1 | x:1.2.3 needs the firmware flags [srq], and the card has [mw]
            19e5:a222 | 1.25.0  | srq | x.3 | x:1.2.3 reads the formats [x.1, x.2], and the device's state is in x.3
            """)
    void objectsByName(String pci, String firmware, String flag, String format, String objection) {
        ProviderManifest manifest = ProviderManifest.of(ATTRIBUTES, new Version(1, 2, 3));

        assertThat(manifest.objectionTo(new CardIdentity("x", pci, firmware, Set.of(flag)), format))
                .isEqualTo(Optional.ofNullable(objection));
    }

    @Test
    void aMissingAttributeIsNamed() {
        var attributes = new HashMap<>(ATTRIBUTES);
        attributes.remove("writes");

        assertThatThrownBy(() -> ProviderManifest.of(attributes, Version.emptyVersion))
                .hasMessageContaining("lacks the attribute writes");
    }

    @Test
    void aModelAndTheRealCardOfItsPciIdHaveDifferentProviders() {
        var real = new CardIdentity("hns", "19e5:a222", "1.25.0", Set.of("srq", CardIdentity.HARDWARE));
        var model = new CardIdentity("hip08", "19e5:a222", "1.25.0", Set.of("srq"));
        var attributes = new HashMap<>(ATTRIBUTES);
        attributes.putAll(Map.of("pci", "*", "flags", CardIdentity.HARDWARE));
        ProviderManifest forModels = ProviderManifest.of(ATTRIBUTES, new Version(1, 2, 3));
        ProviderManifest forCards = ProviderManifest.of(attributes, new Version(1, 2, 3));

        assertThat(forModels.objectionTo(real, null)).contains("x:1.2.3 drives only modelled cards");
        assertThat(forCards.objectionTo(model, null)).contains("x:1.2.3 drives only real cards");
        assertThat(forCards.objectionTo(real, null)).isEmpty();
    }
}

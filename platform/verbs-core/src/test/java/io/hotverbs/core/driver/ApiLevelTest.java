package io.hotverbs.core.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.core.ScriptedCard;
import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Limit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ApiLevelTest {
    @Test
    void theLatestLevelHasEveryConstant() {
        assertThat(ApiLevel.LATEST.limits()).containsExactly(Limit.values());
        assertThat(ApiLevel.LATEST.capabilities()).containsExactly(Capability.values());
    }

    @Test
    void eachMinorVersionOfTheApiHasALevel() throws IOException {
        Path api = Path.of(
                System.getProperty("hotverbs.root"), "verbs-api/src/main/java/io/hotverbs/verbs/package-info.java");

        assertThat(api).content().contains("@Version(\"1." + (ApiLevel.LEVELS.size() - 1) + ".");
    }

    @Test
    void theFirstLevelStaysAsItWasReleased() {
        assertThat(ApiLevel.of(0).limits()).hasSize(21).endsWith(Limit.PARTITION_KEYS);
        assertThat(ApiLevel.of(0).capabilities()).hasSize(17).endsWith(Capability.PAIR_COUNTERS);
    }

    @Test
    void aDriverIsAskedNothingThatIsNewerThanItself() {
        ApiLevel older = ApiLevel.upTo(Limit.ADDRESS_HANDLES, Capability.PINNED_MEMORY);
        var card = new ScriptedCard() {
            @Override
            public ApiLevel apiLevel() {
                return older;
            }

            @Override
            public long limit(Limit limit) {
                if (!older.limits().contains(limit)) {
                    throw new MatchException(limit.name(), null);
                }
                return 5;
            }

            @Override
            public boolean supports(Capability capability) {
                return true;
            }
        };
        var managed = new ManagedDevice(card, () -> 0, new SplittableRandom(1), () -> {});

        managed.handover().to(card);

        Device device = managed.newHandle();
        assertThat(device.limit(Limit.ADDRESS_HANDLES)).isEqualTo(5);
        assertThat(device.limit(Limit.MULTICAST_GROUPS)).isZero();
        assertThat(device.supports(Capability.PINNED_MEMORY)).isTrue();
        assertThat(device.supports(Capability.LINK_RESET)).isFalse();
    }
}

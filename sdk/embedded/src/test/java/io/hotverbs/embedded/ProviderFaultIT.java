package io.hotverbs.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hotverbs.channel.ChannelOptions;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.admin.SwapRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a byte channel sees of providers that fail, and of sound ones on a busy host. */
class ProviderFaultIT {
    private static final int BLOCK_BYTES = 1 << 20;

    @AutoClose
    private final Hotverbs hotverbs = Hotverbs.start();

    private Ends connect(String client, String server) throws IOException {
        return Ends.between(List.of(hotverbs.device(client)), List.of(hotverbs.device(server)), ChannelOptions.DEFAULT);
    }

    private static void assertCarriesBlock(Ends ends, long seed) throws Exception {
        byte[] block = new byte[BLOCK_BYTES];
        new SplittableRandom(seed).nextBytes(block);
        var write = new FutureTask<>(() -> ends.client().write(ByteBuffer.wrap(block)));
        Thread.ofPlatform().start(write);
        assertThat(Arrays.mismatch(Channels.newInputStream(ends.server()).readNBytes(BLOCK_BYTES), block))
                .isEqualTo(-1);
        assertThat(write.get()).isEqualTo(BLOCK_BYTES);
    }

    private long count(SwapRecord.Cause cause) {
        return hotverbs.admin().history().stream()
                .filter(swap -> swap.cause() == cause)
                .count();
    }

    @Test
    void aChannelLosesNothingWhenEitherEndsProviderThrowsInMidPacket() throws Exception {
        Ends ends = connect("sim0", "sim1");
        var provider = new TrippingProvider(hotverbs.context());
        for (int round = 1; round <= 10; round++) {
            hotverbs.admin().swap("sim" + round % 2, TrippingProvider.ID);
            provider.tripAt(3 * round);
            assertCarriesBlock(ends, round);
            assertThat(count(SwapRecord.Cause.RECOVERY)).isEqualTo(round);
        }
        assertThat(hotverbs.admin().devices()).allMatch(device -> device.state() == DeviceState.ACTIVE);
    }

    @Test
    @Tag("thorough")
    @Timeout(600)
    void noneOfAHundredSoundSwapsIsRolledBackBesideBusyProcesses() throws Exception {
        Ends ends = connect("hns0", "hns1");
        List<Process> busy = new ArrayList<>();
        try {
            while (busy.size() < Math.max(2, Runtime.getRuntime().availableProcessors())) {
                busy.add(new ProcessBuilder("sh", "-c", "while :; do :; done").start());
            }
            var random = new SplittableRandom(1);
            for (int swap = 0; swap < 100; swap++) {
                String device = "hns" + swap % 2;
                hotverbs.admin().swap(device, "hip08:" + (1 + swap / 2 % 2));
                // A device keeps each provider for over a second, and in each half of that the load is on or off.
                Duration until =
                        hotverbs.admin().probation(device).orElseThrow().minusMillis(600);
                Callable<Boolean> isOver = () ->
                        hotverbs.admin().probation(device).orElse(Duration.ZERO).compareTo(until) < 0;
                for (boolean isLoaded = random.nextInt(3) > 0; isLoaded && !isOver.call(); ) {
                    assertCarriesBlock(ends, swap);
                }
                await().pollInterval(Duration.ofMillis(10)).until(isOver);
            }
        } finally {
            busy.forEach(Process::destroyForcibly);
        }
        assertThat(hotverbs.admin().history()).noneMatch(swap -> swap.failure() != null);
        assertThat(count(SwapRecord.Cause.REQUEST)).isEqualTo(100);
        assertThat(hotverbs.admin().quarantine()).isEmpty();
    }
}

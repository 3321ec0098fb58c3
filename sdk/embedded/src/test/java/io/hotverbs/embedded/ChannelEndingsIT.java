package io.hotverbs.embedded;

import static io.hotverbs.channel.ChannelOptions.DEFAULT;
import static io.hotverbs.embedded.Ends.read;
import static io.hotverbs.embedded.Ends.write;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.channel.ChannelOptions;
import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.admin.CardSpec;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With a patience of a day, an ending that is not prompt shows as a test that times out. */
class ChannelEndingsIT {
    private static final ChannelOptions PATIENT = DEFAULT.withPatience(Duration.ofDays(1));

    @AutoClose
    private static final Hotverbs HOTVERBS = Hotverbs.start();

    private final String subnet = "127.%d.%d."
            .formatted(
                    ThreadLocalRandom.current().nextInt(1, 255),
                    ThreadLocalRandom.current().nextInt(255));

    @AfterEach
    void unplug() {
        HOTVERBS.devices().stream()
                .map(Device::name)
                .filter(name -> name.startsWith("end"))
                .forEach(HOTVERBS.cards()::unplug);
    }

    private Device plug(int number, String link) {
        HOTVERBS.cards().plug(CardSpec.of("end" + number, "sim").link(link).address(subnet + number));
        return HOTVERBS.device("end" + number);
    }

    private static void assertLost(VerbsChannel channel) {
        assertThatThrownBy(() -> read(channel, 1))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("was lost");
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm", "udp"})
    void aServerThatHasRestartedIsReported(String link) throws IOException {
        Device client = plug(1, link);
        VerbsChannel channel =
                Ends.between(List.of(client), List.of(plug(2, link)), PATIENT).client();

        HOTVERBS.cards().unplug("end2");

        try (var _ = VerbsServer.listen(plug(2, link), channel.remoteAddress().getPort())) {
            assertLost(channel);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm", "udp"})
    void aClientThatHasRestartedIsReported(String link) throws IOException {
        Ends ends = Ends.between(List.of(plug(1, link)), List.of(plug(2, link)), PATIENT);

        HOTVERBS.cards().unplug("end1");
        plug(1, link);

        assertLost(ends.server());
    }

    @ParameterizedTest
    @CsvSource({"local, end1", "local, end2", "shm, end1", "shm, end2", "udp, end1", "udp, end2"})
    void aPeerThatHasGoneForGoodIsReported(String link, String gone) throws IOException {
        Ends ends = Ends.between(List.of(plug(1, link)), List.of(plug(2, link)), PATIENT);

        HOTVERBS.cards().unplug(gone);

        assertLost(gone.equals("end1") ? ends.server() : ends.client());
    }

    @Test
    void thePatienceRunsOnThroughConnectionsThatCarryNoData() throws IOException {
        Device refusingData = FaultyDevice.of(plug(2, "local"), (method, arguments) -> {
            if (method.equals("register")) {
                arguments[1] = new Access[] {Access.LOCAL_WRITE};
            }
        });
        Ends ends = Ends.between(
                List.of(plug(1, "local")), List.of(refusingData), DEFAULT.withPatience(Duration.ofSeconds(1)));

        write(ends.client(), "stuck");

        assertLost(ends.client());
        assertLost(ends.server());
    }

    @Test
    void aServerThatNeverAnswersRunsIntoTheConnectTimeout() throws IOException {
        Device server = plug(2, "local");
        try (Context context = server.open()) {
            int port = context.listen(0, 1).port();
            ChannelOptions hasty = DEFAULT.withConnectTimeout(Duration.ofMillis(50));

            assertThatThrownBy(() -> VerbsChannel.connect(plug(1, "local"), server.gid(), port, hasty))
                    .isInstanceOf(ConnectException.class)
                    .hasMessageContaining("50 ms");
        }
    }
}

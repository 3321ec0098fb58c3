package io.hotverbs.traffic.demo;

import static io.hotverbs.traffic.MeddledCards.SOUND;
import static io.hotverbs.traffic.MeddledCards.onPoll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.channel.ChannelOptions;
import io.hotverbs.channel.VerbsChannel;
import io.hotverbs.channel.VerbsServer;
import io.hotverbs.traffic.MeddledCards;
import io.hotverbs.traffic.MeddledCards.Meddler;
import io.hotverbs.traffic.Progress;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.traffic.file.StreamMeter;
import io.hotverbs.traffic.rig.Worker;
import io.hotverbs.verbs.Device;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The demo's stream is under way at each swap, and cannot hide a loss by resuming. */
class PacedStreamTest {

    @AutoClose
    final MeddledCards cards = new MeddledCards();

    /** How many bytes had been sent at each round of swaps. */
    private final List<Long> swappedAt = new ArrayList<>();

    private final Progress unwatched = new Progress() {
        @Override
        public void onNote(String note) {}

        @Override
        public void onProgress(double fraction, long bytes, Duration elapsed) {}
    };

    private void assertArrivesWhole(long size, Meddler receiverFault, boolean mayResume) throws IOException {
        Device sender = cards.plug(SOUND);
        Device receiver = cards.plug(receiverFault);
        try (VerbsServer server = VerbsServer.listen(receiver, 1);
                var hash = new Worker<>("receiver", () -> hashOfStreamTo(server));
                var stream = new PacedStream(
                        new GeneratedSource(size, Duration.ZERO),
                        mayResume
                                ? VerbsChannel.connect(sender, receiver.gid(), 1)
                                : VerbsChannel.connect(
                                        sender, receiver.gid(), 1, ChannelOptions.DEFAULT.withPatience(Duration.ZERO)),
                        3,
                        () -> {},
                        unwatched)) {
            stream.finishWith(() -> swappedAt.add(stream.meter.bytes()));

            assertThat(stream.meter.bytes()).isEqualTo(size);
            assertThat(hash.result()).isEqualTo(stream.meter.finishHash());
        }
    }

    private static String hashOfStreamTo(VerbsServer server) {
        var meter = new StreamMeter(null);
        ByteBuffer piece = ByteBuffer.allocate(PacedStream.PIECE_BYTES);
        try (VerbsChannel channel = server.accept()) {
            while (channel.read(piece.clear()) >= 0) {
                meter.count(piece.flip(), 0);
            }
            return meter.finishHash();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Test
    void eachRoundOfSwapsComesAfterAnotherQuarter() throws IOException {
        assertArrivesWhole(40_000, SOUND, false);

        assertThat(swappedAt).hasSize(3);
        for (int round = 1; round <= 3; round++) {
            assertThat(swappedAt.get(round - 1)).isGreaterThanOrEqualTo(round * 10_000L);
        }
    }

    @Test
    void aLostCompletionFailsAStreamThatMustNotResume() {
        assertThatThrownBy(() -> assertArrivesWhole(8 << 20, losingTheThirdReceive(), false))
                .isInstanceOf(WorkloadException.class)
                .hasMessageContaining("the connection to", "was lost");
    }

    @Test
    void anOrdinaryChannelResumesAfterTheSameLoss() throws IOException {
        assertArrivesWhole(8 << 20, losingTheThirdReceive(), true);
    }

    private static Meddler losingTheThirdReceive() {
        var receives = new AtomicInteger();
        return onPoll((entries, count) ->
                entries[count - 1].opcode.isReceive() && receives.incrementAndGet() == 3 ? count - 1 : count);
    }
}

package io.hotverbs.itest.simulation;

import static io.hotverbs.itest.simulation.StreamEnd.CHUNK_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.channel.protocol.ByteStream;
import io.hotverbs.channel.protocol.Greeting;
import io.hotverbs.channel.protocol.QueueGroup;
import io.hotverbs.channel.protocol.RcConnection;
import io.hotverbs.testkit.Model;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An order of events that few seeds reach. */
class RingGrowthTest {
    private static final int SEND_QUEUE_DEPTH = 32;

    private final Dice dice = new Dice(1);
    private final Coverage coverage = new Coverage();
    private final Network network = new Network(new Weather(dice), false, coverage);
    private final Clockwork clockwork = new Clockwork(network, Scale.SMALL, "the stream");
    private final Side writer = new Side("writer");
    private final Side reader = new Side("reader");

    private final class Side {
        final ByteStream bytes = new ByteStream(new UUID(0, 0), Greeting.LATEST_VERSION, ByteStream.MOST_BUFFER_BYTES);
        final QueueGroup group;
        final RcConnection connection;
        final Greeting greeting;

        Side(String name) {
            var device = new SimulatedDevice(
                    name, Model.SIM.provider(), Model.SIM.identity(), Scale.SMALL, 1, network, dice, coverage);
            clockwork.add(device);
            group = new QueueGroup(device.device.open(), null, 1);
            connection = group.tryConnection();
            greeting = bytes.greet(connection, 0);
        }

        void connectTo(Side peer, boolean speaksFirst) {
            connection.pair.connect(
                    peer.connection.pair.endpoint(),
                    QueuePairAttributes.NONE.with(QueuePairAttribute.TIMEOUT, Weather.TIMEOUT_CODE));
            bytes.attach(peer.greeting, speaksFirst);
        }

        /** Takes completions, and lets what they cause arrive. */
        int poll() {
            int polled = group.poll(bytes::onCompletion);
            clockwork.settle();
            return polled;
        }

        void askForRing(int ringBytes) {
            bytes.makeRoom(ringBytes);
            bytes.flush();
            clockwork.settle();
        }

        void write(ByteBuffer source) {
            bytes.put(source);
            bytes.flush();
        }
    }

    @AfterEach
    void free() {
        writer.bytes.free();
        reader.bytes.free();
    }

    @Test
    void chunkArrivesIfALargerRingIsOfferedBeforeItsStatusIsSent() {
        reader.connectTo(writer, false);
        writer.connectTo(reader, true);
        writer.askForRing(2 * CHUNK_BYTES);
        pollUntilQuiet();
        // Any status tells the reader that the new ring is in use.
        writer.bytes.probe();
        writer.bytes.flush();
        pollUntilQuiet();

        // The offer waits in the writer's completion queue, while the chunk takes the last place in its send queue.
        writer.askForRing(4 * CHUNK_BYTES);
        writer.poll();
        reader.poll();
        int shortWrites = SEND_QUEUE_DEPTH - 1;
        byte[] written = dice.bytes(shortWrites + CHUNK_BYTES);
        for (int i = 0; i < shortWrites; i++) {
            writer.write(ByteBuffer.wrap(written, i, 1));
        }
        writer.write(ByteBuffer.wrap(written, shortWrites, CHUNK_BYTES));
        pollUntilQuiet();

        ByteBuffer read = ByteBuffer.allocate(written.length);
        reader.bytes.take(read);
        assertThat(read.flip().mismatch(ByteBuffer.wrap(written)))
                .as("the first wrong byte")
                .isEqualTo(-1);
    }

    private void pollUntilQuiet() {
        clockwork.settle();
        int polled;
        do {
            polled = writer.poll() + reader.poll();
        } while (polled > 0);
    }
}

package io.hotverbs.fabric.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.verbs.spi.Route;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Races for jcstress, which {@code StressTest} runs. An outcome that is not listed is a failure. */
public final class LaneStress {
    private static final Queue<Cable> SPARE_CABLES = new ConcurrentLinkedQueue<>();

    private LaneStress() {}

    /** A lane is too large to make for each race, so races take turns with them. */
    private static final class Cable implements PacketHandler {
        private final LaneLink sender;
        private final LaneLink receiver;
        private final Route route;
        private volatile boolean wasInterrupted;
        private byte mark;
        private int whole;
        private int torn;

        private Cable() {
            var network = new LocalSwitch();
            sender = network.plug(new Gid(0, 1));
            receiver = network.plug(new Gid(0, 2));
            receiver.onInterrupt(() -> wasInterrupted = true);
            route = sender.resolve(receiver.address());
        }

        static Cable take() {
            Cable cable = Objects.requireNonNullElseGet(SPARE_CABLES.poll(), Cable::new);
            // A packet disarms the lane.
            cable.send(16);
            cable.sender.flush();
            cable.receiver.receive(CardPort.DISCARD, 100);
            cable.wasInterrupted = false;
            cable.whole = cable.torn = 0;
            cable.mark++;
            return cable;
        }

        void send(int length) {
            route.buffer().asSlice(route.claim(length), length).fill(mark);
            route.commit();
        }

        @Override
        public void onPacket(Gid source, MemorySegment buffer, long offset, int length) {
            boolean isWhole =
                    buffer.get(JAVA_BYTE, offset) == mark && buffer.get(JAVA_BYTE, offset + length - 1) == mark;
            whole += isWhole ? 1 : 0;
            torn += isWhole ? 0 : 1;
        }

        @Override
        public void onRouteLost(Route lost) {}
    }

    /** One packet goes in its slot, two in a batch, and one in the bulk area. */
    @JCStressTest
    @State
    @Outcome(
            id = {"0, 0", "1, 0", "3, 0", "4, 0"},
            expect = ACCEPTABLE)
    public static class APacketArrivesWholeOrNotYet {
        private final Cable cable = Cable.take();

        @Actor
        public void send() {
            cable.send(100);
            cable.send(80);
            cable.send(80);
            cable.send(1000);
            cable.sender.flush();
        }

        @Actor
        public void receive() {
            for (int look = 0; look < 20; look++) {
                cable.receiver.receive(cable, 100);
            }
        }

        @Arbiter
        public void judge(II_Result result) {
            result.r1 = cable.whole;
            result.r2 = cable.torn;
            SPARE_CABLES.add(cable);
        }
    }

    /** The receiver sees the packet, or is interrupted, or both. */
    @JCStressTest
    @State
    @Outcome(
            id = {"true, false", "false, true", "true, true"},
            expect = ACCEPTABLE)
    public static class NoWakeUpIsLost {
        private final Cable cable = Cable.take();

        @Actor
        public void send() {
            cable.send(16);
            cable.sender.flush();
        }

        @Actor
        public void fallAsleep(ZZ_Result result) {
            result.r1 = cable.receiver.arm() == 0;
        }

        @Arbiter
        public void judge(ZZ_Result result) {
            result.r2 = cable.wasInterrupted;
            SPARE_CABLES.add(cable);
        }
    }
}

package io.hotverbs.tidrdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.fabric.ModelledCard;
import io.hotverbs.fabric.link.LocalSwitch;
import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.PlainSource;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.Link;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** 1 MiB READs and WRITEs on sim, and on hfi1 with TID RDMA off and on, in short turns so that all meet the same noise. */
@EnabledIfSystemProperty(
        named = "hotverbs.benchmark",
        matches = "true",
        disabledReason = "a benchmark; run it with -Dhotverbs.benchmark")
class TidBenchmark {
    private static final int MIB = 1 << 20;
    private static final int DEPTH = 8;
    private static final int REQUESTS_PER_TURN = 400;
    private static final int WARM_UP_ROUNDS = 15;
    private static final int ROUNDS = 61;

    @ParameterizedTest
    @CsvSource({"WRITE, 1", "READ, 1", "WRITE, 2", "READ, 2"})
    void bandwidth(String verb, int threads) throws InterruptedException {
        List<Contender> contenders = Stream.of(Model.SIM, Model.HFI1_PLAIN, Model.HFI1)
                .map(model -> new Contender(model, verb.equals("READ")))
                .toList();
        double[][] rounds = new double[WARM_UP_ROUNDS + ROUNDS][contenders.size()];
        for (double[] round : rounds) {
            for (int i = 0; i < round.length; i++) {
                round[i] = contenders.get(i).gigabytesPerSecond(threads);
            }
        }

        System.out.printf(
                Locale.ROOT,
                "%s on %d thread(s): sim %.1f, off %.1f, on %.1f GB/s; off/sim %.2f, on/off %.2f%n",
                verb,
                threads,
                median(rounds, round -> round[0]),
                median(rounds, round -> round[1]),
                median(rounds, round -> round[2]),
                median(rounds, round -> round[1] / round[0]),
                median(rounds, round -> round[2] / round[1]));
        contenders.forEach(
                contender -> assertThat(contender.near.region.memory().mismatch(contender.far.region.memory()))
                        .isNegative());
        assertThat(contenders.stream().skip(1).map(Contender::bytesCopied))
                .containsExactly((long) rounds.length * REQUESTS_PER_TURN * MIB, 0L);
    }

    private static double median(double[][] rounds, ToDoubleFunction<double[]> figure) {
        return Stream.of(rounds)
                .skip(WARM_UP_ROUNDS)
                .mapToDouble(figure)
                .sorted()
                .toArray()[ROUNDS / 2];
    }

    private static final class Side {
        final ManagedDevice device;
        final Context context;
        final MemoryRegion region;
        final CompletionQueue completions;
        final QueuePair pair;

        Side(Model model, Link link) {
            device = new ManagedDevice(
                    new ModelledCard("card", model.identity(), link),
                    System::nanoTime,
                    new SplittableRandom(),
                    () -> {});
            device.handover().to(new PlainSource(model.provider()));
            context = device.newHandle().open();
            ProtectionDomain domain = context.createProtectionDomain();
            region = domain.allocate(MIB, Access.LOCAL_WRITE, Access.REMOTE_WRITE, Access.REMOTE_READ);
            completions = context.createCompletionQueue(DEPTH);
            pair = domain.createQueuePair(QueuePairSpec.reliable(completions).sendDepth(DEPTH));
        }

        int poll() {
            return completions.poll(
                    DEPTH, completion -> assertThat(completion.succeeded()).isTrue());
        }
    }

    private static final class Contender {
        final Side near;
        final Side far;
        private final boolean reads;
        private volatile boolean running;

        Contender(Model model, boolean reads) {
            this.reads = reads;
            var network = new LocalSwitch();
            near = new Side(model, network.plug(new Gid(0, 1)));
            far = new Side(model, network.plug(new Gid(0, 2)));
            near.pair.connect(far.pair.endpoint());
            far.pair.connect(near.pair.endpoint());
            (reads ? far : near).region.memory().fill((byte) 1);
            // The first answer starts the negotiation, and the second request waits behind that.
            move(1, 0, true);
            move(1, 0, true);
        }

        double gigabytesPerSecond(int threads) throws InterruptedException {
            running = threads == 2;
            Thread target = Thread.ofPlatform().start(() -> {
                while (running) {
                    far.poll();
                }
            });
            long startNs = System.nanoTime();
            move(REQUESTS_PER_TURN, MIB, !running);
            long tookNs = System.nanoTime() - startNs;
            running = false;
            target.join();
            return (double) REQUESTS_PER_TURN * MIB / tookNs;
        }

        private void move(int requests, int size, boolean drivesBoth) {
            RemoteRegion remote = far.region.remote();
            for (int posted = 0, completed = 0; completed < requests; completed += near.poll()) {
                if (posted < requests && posted - completed < DEPTH) {
                    assertThat(
                                    reads
                                            ? near.pair.read(
                                                    posted++, near.region, 0, size, remote, 0, SendFlags.SIGNALED)
                                            : near.pair.write(
                                                    posted++, near.region, 0, size, remote, 0, SendFlags.SIGNALED))
                            .isTrue();
                }
                if (drivesBoth) {
                    far.poll();
                }
            }
        }

        long bytesCopied() {
            return (reads ? near : far).context.device().counters().get(Counter.BYTES_COPIED);
        }
    }
}

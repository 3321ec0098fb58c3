package io.hotverbs.itest;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.fabric.ModelledCard;
import io.hotverbs.fabric.link.LocalSwitch;
import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.PlainSource;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.SharedReceiveQueue;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each format has a stored sample: two cards' rings, checkpoints and memory in the middle of lossy traffic. Today's
 * provider must take it over and finish that traffic.
 */
class StoredFormatsTest {
    private static final Path SAMPLES =
            Path.of(System.getProperty("hotverbs.root"), "tools/itest/src/test/resources/formats");
    private static final int LARGE = 1 << 19;
    private static final int SMALL = 20_000;
    private static final long WRITTEN = LARGE;
    private static final long READ = 2L * LARGE;
    private static final long RECEIVED = 3L * LARGE;
    private static final long COUNTER = RECEIVED + 2 * SMALL;

    private final LocalSwitch network = new LocalSwitch();
    private long nowNs;

    @ParameterizedTest
    @CsvSource({"sim.1, SIM", "hip08.1, HIP08", "hfi1.1, HFI1"})
    void aStoredSampleIsRestored(String format, Model model) throws IOException {
        Path sample = SAMPLES.resolve(format + ".gz");
        if (format.equals(System.getProperty("formats.record"))) {
            new StoredFormatsTest().record(model, sample);
        }
        var a = new End(model, 1);
        var b = new End(model, 2);
        connect(a, b);
        try (var in = new DataInputStream(new GZIPInputStream(Files.newInputStream(sample)))) {
            a.load(in);
            b.load(in);
        }
        assertThat(b.holdsPatternAt(WRITTEN, LARGE) && a.holdsPatternAt(READ, LARGE))
                .as("it was finished already")
                .isFalse();

        runUntil(a, b, () -> false);

        assertThat(a.polled()).containsExactly("1 SEND", "2 WRITE", "3 READ", "4 FETCH_AND_ADD", "5 SEND");
        assertThat(b.polled()).containsExactly("1 RECEIVE", "5 RECEIVE");
        assertThat(List.of(
                        b.holdsPatternAt(WRITTEN, LARGE),
                        a.holdsPatternAt(READ, LARGE),
                        b.holdsPatternAt(RECEIVED, SMALL),
                        b.holdsPatternAt(RECEIVED + SMALL, SMALL)))
                .containsOnly(true);
        assertThat(b.memory.get(JAVA_LONG, COUNTER)).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"provider.sim", "provider.hip08", "provider.hfi1"})
    void aProviderWritesAFormatThatHasASampleAndReadsAllThatHave(String module) throws IOException {
        var instructions = new StringBuilder();
        try (Stream<Path> files = Files.list(Path.of(System.getProperty("hotverbs.root"), module))) {
            for (Path file :
                    files.filter(file -> file.toString().endsWith(".bnd")).toList()) {
                instructions.append(Files.readString(file));
            }
        }
        try (Stream<Path> files = Files.list(SAMPLES)) {
            List<String> sampled = files.map(
                            file -> String.valueOf(file.getFileName()).replace(".gz", ""))
                    .filter(name -> name.startsWith(module.replace("provider.", "")))
                    .toList();

            assertThat(valuesOf("writes", instructions)).isNotEmpty().isSubsetOf(sampled);
            assertThat(valuesOf("reads:List<String>", instructions)).containsAll(sampled);
        }
    }

    private static List<String> valuesOf(String attribute, CharSequence instructions) {
        return Pattern.compile(attribute + "=\"([^\"]*)\"")
                .matcher(instructions)
                .results()
                .flatMap(match -> Stream.of(match.group(1).split(",", -1)))
                .toList();
    }

    private void record(Model model, Path sample) throws IOException {
        var a = new End(model, 1);
        var b = new End(model, 2);
        connect(a, b);
        RemoteRegion remote = b.region.remote();
        for (int greeting = 0; greeting < 2; greeting++) {
            a.pair.write(0, a.region, 0, 0, remote, 0, SendFlags.SIGNALED);
            runUntil(a, b, () -> false);
            a.polled();
        }
        b.shared.receive(1, b.region, RECEIVED, SMALL);
        b.shared.receive(5, b.region, RECEIVED + SMALL, SMALL);
        a.pair.send(1, a.region, 0, SMALL, SendFlags.SIGNALED);
        a.pair.write(2, a.region, 0, LARGE, remote, WRITTEN, SendFlags.SIGNALED);
        a.pair.read(3, a.region, READ, LARGE, remote, 0, SendFlags.SIGNALED);
        a.pair.fetchAndAdd(4, a.region, COUNTER, remote, COUNTER, 7, SendFlags.SIGNALED);
        a.pair.send(5, a.region, 0, SMALL, SendFlags.SIGNALED);
        runUntil(a, b, () -> b.holdsPatternAt(WRITTEN, SMALL));
        try (var out = new DataOutputStream(new GZIPOutputStream(Files.newOutputStream(sample)))) {
            a.save(out);
            b.save(out);
        }
    }

    private static void connect(End a, End b) {
        QueuePairAttributes psns =
                QueuePairAttributes.NONE.with(QueuePairAttribute.SQ_PSN, 100).with(QueuePairAttribute.RQ_PSN, 100);
        a.pair.connect(b.pair.endpoint(), psns);
        b.pair.connect(a.pair.endpoint(), psns);
    }

    private void runUntil(End a, End b, BooleanSupplier condition) {
        for (long idleNs = 0; idleNs < Duration.ofDays(1).toNanos() && !condition.getAsBoolean(); ) {
            nowNs += idleNs;
            idleNs = Math.min(a.device.step(), b.device.step());
        }
    }

    /** A card whose objects get the same numbers and keys each time. */
    private final class End {
        final Freezer freezer;
        final ManagedDevice device;
        final MemorySegment memory = Arena.ofAuto().allocate(COUNTER + Long.BYTES, 4096);
        final MemoryRegion region;
        final CompletionQueue completions;
        final SharedReceiveQueue shared;
        final QueuePair pair;
        private final Model model;

        End(Model model, int number) {
            this.model = model;
            freezer = new Freezer(model.provider());
            device = new ManagedDevice(
                    new ModelledCard("card", model.identity(), network.plug(new Gid(0, number))),
                    () -> nowNs,
                    new SplittableRandom(number),
                    () -> {});
            device.handover().to(new PlainSource(freezer));
            Context context = device.newHandle().open();
            ProtectionDomain domain = context.createProtectionDomain();
            for (int at = 0; at < LARGE; at++) {
                memory.set(JAVA_BYTE, at, (byte) (1 + at % 251));
            }
            region = domain.registerAt(
                    1L << 30,
                    memory,
                    Access.LOCAL_WRITE,
                    Access.REMOTE_WRITE,
                    Access.REMOTE_READ,
                    Access.REMOTE_ATOMIC);
            completions = context.createCompletionQueue(16);
            shared = domain.createSharedReceiveQueue(4, 1);
            pair = domain.createQueuePair(
                    QueuePairSpec.reliable(completions).sendDepth(8).sharedReceives(shared));
        }

        void save(DataOutputStream out) throws IOException {
            out.write(memory.toArray(JAVA_BYTE));
            freezer.save(out, nowNs);
        }

        void load(DataInputStream in) throws IOException {
            memory.copyFrom(MemorySegment.ofArray(in.readNBytes((int) memory.byteSize())));
            freezer.load(in);
            device.handover().to(new PlainSource(model.provider()));
        }

        boolean holdsPatternAt(long offset, long length) {
            return memory.asSlice(offset, length).mismatch(memory.asSlice(0, length)) < 0;
        }

        List<String> polled() {
            List<String> lines = new ArrayList<>();
            completions.poll(
                    16, done -> lines.add(done.id() + " " + (done.succeeded() ? done.opcode() : done.status())));
            return lines;
        }
    }
}

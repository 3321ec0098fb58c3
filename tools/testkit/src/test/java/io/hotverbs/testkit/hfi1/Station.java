package io.hotverbs.testkit.hfi1;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.fabric.ModelledCard;
import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.PlainSource;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.spi.CardIdentity;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** An hfi1 without a thread. Each word of its memory starts out saying whose it is, and at which offset. */
public final class Station {
    private static final int MOST_BYTES = 9 << 20;
    private static final Map<Character, MemorySegment> PATTERNS = Map.of('a', pattern('a'), 'b', pattern('b'));

    public final WirePort port;
    public final ManagedDevice device;
    public final Context context;
    public final ProtectionDomain domain;
    public final CompletionQueue completions;
    public final MemorySegment memory;
    public final MemoryRegion region;
    private final MemorySegment original;

    /** What the test has had copied here, over the original. */
    private final MemorySegment expected;

    public Station(char name, WirePort port, Set<String> flags, Map<String, String> options, int bytes, Wire wire) {
        this.port = port;
        var identity = new CardIdentity("hfi1", "8086:24f0", "1.27.0", flags);
        device = new ManagedDevice(
                new ModelledCard(String.valueOf(name), identity, Map.copyOf(options), port),
                () -> wire.nowNs,
                new SplittableRandom(name),
                () -> {});
        swapTo(Model.HFI1);
        context = device.newHandle().open();
        domain = context.createProtectionDomain();
        completions = context.createCompletionQueue(64);
        original = PATTERNS.get(name).asSlice(0, bytes);
        memory = Arena.ofAuto().allocate(bytes, 4096).copyFrom(original);
        expected = MemorySegment.ofArray(original.toArray(JAVA_LONG));
        region = register();
    }

    private static MemorySegment pattern(long name) {
        return MemorySegment.ofArray(LongStream.range(0, MOST_BYTES / Long.BYTES)
                .map(word -> (name << Integer.SIZE) | (word * Long.BYTES))
                .toArray());
    }

    /** Registers the memory at an address where the card's runs of pages start. */
    public MemoryRegion register() {
        return domain.registerAt(
                1L << 30, memory, Access.LOCAL_WRITE, Access.REMOTE_WRITE, Access.REMOTE_READ, Access.REMOTE_ATOMIC);
    }

    public QueuePair newPair() {
        return domain.createQueuePair(
                QueuePairSpec.reliable(completions).sendDepth(16).sendBuffers(2));
    }

    public void swapTo(Model model) {
        device.handover().to(new PlainSource(model.provider()));
    }

    public void expect(long offset, Station source, long sourceOffset, long length) {
        MemorySegment.copy(source.original, sourceOffset, expected, offset, length);
    }

    public void assertMemoryAsExpected() {
        assertThat(memory.mismatch(expected)).as("the first wrong byte").isEqualTo(-1);
    }

    public boolean isUntouched(long offset, long length) {
        return memory.asSlice(offset, length).mismatch(original.asSlice(offset, length)) < 0;
    }

    /** Makes the memory as it was at first, and expects it to stay so. */
    public void restoreMemory() {
        memory.copyFrom(original);
        expected.copyFrom(original);
    }

    /** Polls all, as lines such as {@code 1 WRITE} or {@code 2 WR_FLUSH_ERR}. */
    public List<String> polled() {
        List<String> lines = new ArrayList<>();
        completions.poll(64, done -> lines.add(done.id() + " " + (done.succeeded() ? done.opcode() : done.status())));
        return lines;
    }

    /** Returns a figure that {@code verbs:rings} shows. */
    public String shown(String key) {
        return device.rings(device.queuePairs().getFirst().number()).stream()
                .map(view -> view.summary().get(key))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
    }

    public int entriesInUse() {
        return Integer.parseInt(shown("entries_in_use"));
    }

    public int flowsInUse() {
        return Integer.parseInt(shown("flows_in_use"));
    }

    public void assertNothingMapped() {
        assertThat(List.of(entriesInUse(), flowsInUse()))
                .as("entries and flows in use")
                .containsOnly(0);
    }
}

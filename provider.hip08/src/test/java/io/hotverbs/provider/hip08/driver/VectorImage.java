package io.hotverbs.provider.hip08.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.verbs.QueuePairState;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rings and counters as the vectors say that they are, beside the driver's own. */
final class VectorImage {

    private record Watched(Ring real, MemorySegment expected) {}

    private static final int WEAK_FENCE = 1 << 1;
    private static final int STRONG_FENCE = 1 << 2;

    private final boolean fromOldDriver;
    private final Map<String, Watched> rings = new TreeMap<>();
    private final Map<String, Supplier<Object>> counters = new TreeMap<>();
    private final Map<String, String> expectedCounters = new TreeMap<>();
    private final Map<Long, Byte> hostMemory = new HashMap<>();

    VectorImage(boolean fromOldDriver) {
        this.fromOldDriver = fromOldDriver;
    }

    void watch(Hip08CompletionQueue queue) {
        String name = "cq:" + queue.number + " ";
        watch(name + "cqe", queue.ring);
        watch(name + "ci", 0, () -> queue.consumerIndex);
        watch(name + "arm_sn", 1, () -> queue.armSequence);
        watch(name + "record", queue.record);
    }

    void watch(Hip08SharedQueue queue) {
        String name = "srq:" + queue.number + " ";
        watch(name + "wqe", queue.wqes);
        watch(name + "idx", queue.indexes);
        watch(name + "head", 0, () -> queue.head);
        watch(name + "tail", 0, () -> queue.tail);
        watch(name + "record", queue.record);
        watch(
                name + "free",
                bitmap(queue.depth(), _ -> true),
                () -> bitmap(queue.depth(), wqe -> !queue.isPosted(wqe)));
    }

    private static String bitmap(int bits, IntPredicate isSet) {
        return "0x"
                + IntStream.range(0, bits)
                        .filter(isSet)
                        .boxed()
                        .reduce(BigInteger.ZERO, BigInteger::setBit, BigInteger::or)
                        .toString(16);
    }

    void watch(Hip08QueuePair pair) {
        String name = nameOf(pair);
        watch(name + "sq", pair.rings.sends());
        watch(name + "sge", pair.rings.extended());
        watch(name + "rq", pair.rings.receives());
        watch(name + "sq_head", 0, () -> pair.sends.head);
        watch(name + "sq_tail", 0, () -> pair.sends.tail);
        watch(name + "rq_head", 0, () -> pair.receives.head);
        watch(name + "rq_tail", 0, () -> pair.receives.tail);
        watch(name + "sge_cursor", 0, () -> pair.writer.cursor);
        watch(name + "sq_record", pair.rings.sendRecord());
        watch(name + "rq_record", pair.rings.receiveRecord());
        watch(name + "state", "RESET", () -> pair.state == QueuePairState.ERROR ? "ERR" : pair.state);
    }

    void forget(Hip08QueuePair pair) {
        Stream.of(rings, counters, expectedCounters)
                .forEach(map -> map.keySet().removeIf(key -> key.startsWith(nameOf(pair))));
    }

    private static String nameOf(Hip08QueuePair pair) {
        return "qp:" + pair.setup.number() + " ";
    }

    private void watch(String name, Ring ring) {
        rings.put(name, new Watched(ring, MemorySegment.ofArray(new byte[(int) ring.memory.byteSize()])));
    }

    private void watch(String name, DoorbellRecord record) {
        watch(name, 0, () -> record == null ? 0 : record.read());
    }

    private void watch(String name, Object atFirst, Supplier<Object> counter) {
        counters.put(name, counter);
        expectedCounters.put(name, atFirst.toString());
    }

    /** Bytes that no step has set are 0. */
    byte[] host(long address, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = hostMemory.getOrDefault(address + i, (byte) 0);
        }
        return bytes;
    }

    /** Writes a step's {@code pre} to both sides. */
    void prepare(JsonElement items) {
        for (JsonObject item : objectsIn(items)) {
            if (item.has("addr")) {
                byte[] bytes = HexFormat.of().parseHex(item.get("hex").getAsString());
                IntStream.range(0, bytes.length)
                        .forEach(i -> hostMemory.put(VectorWords.number(item.get("addr")) + i, bytes[i]));
            } else {
                write(item, ringOf(item).expected());
                write(item, ringOf(item).real().memory);
            }
        }
    }

    /** Applies a step's changes to the image, and compares all of it. */
    void expect(String title, JsonElement memory, JsonElement state) {
        objectsIn(memory).forEach(item -> write(item, ringOf(item).expected()));
        rings.forEach((name, ring) -> compare(title + ", " + name, ring, fromOldDriver && name.endsWith(" sq")));
        if (state != null) {
            state.getAsJsonObject()
                    .asMap()
                    .forEach((object, changes) -> changes.getAsJsonObject()
                            .asMap()
                            .forEach((key, value) -> expectedCounters.put(object + " " + key, value.getAsString())));
        }
        Map<String, String> actual = new TreeMap<>();
        counters.forEach((name, counter) -> actual.put(name, counter.get().toString()));
        assertThat(actual).as(title).containsExactlyEntriesOf(expectedCounters);
    }

    private static void compare(String title, Watched ring, boolean hasOldFlaws) {
        int size = ring.real().entryBytes;
        for (int slot = 0; hasOldFlaws && slot < ring.real().depth; slot++) {
            mendOldFlaws(
                    ring.expected().asSlice((long) slot * size, size),
                    ring.real().entry(slot));
        }
        long differs = ring.expected().mismatch(ring.real().memory);
        if (differs >= 0) {
            int slot = (int) (differs / size);
            assertThat(hex(ring.real().entry(slot)))
                    .as("%s entry %d", title, slot)
                    .isEqualTo(hex(ring.expected().asSlice((long) slot * size, size)));
        }
    }

    /** The driver that still had windows used the weak fence, and overwrote bytes 16 to 18 of a bind. */
    private static void mendOldFlaws(MemorySegment expected, MemorySegment real) {
        int flags = expected.get(JAVA_BYTE, 1);
        if ((flags & WEAK_FENCE) != 0) {
            expected.set(JAVA_BYTE, 1, (byte) ((flags & ~WEAK_FENCE) | STRONG_FENCE));
        }
        if ((expected.get(JAVA_BYTE, 0) & 0x1f) == 0xc) {
            MemorySegment.copy(real, 16, expected, 16, 3);
        }
    }

    private static String hex(MemorySegment bytes) {
        return HexFormat.of().formatHex(bytes.toArray(JAVA_BYTE));
    }

    private Watched ringOf(JsonObject item) {
        return rings.get(item.get("obj").getAsString() + " " + item.get("ring").getAsString());
    }

    private void write(JsonObject item, MemorySegment ring) {
        long index = item.get("index").getAsLong();
        for (JsonElement entry : item.getAsJsonArray("entries")) {
            byte[] bytes = HexFormat.of().parseHex(entry.getAsString());
            assertThat(bytes).hasSize(ringOf(item).real().entryBytes);
            ring.asSlice(index++ * bytes.length).copyFrom(MemorySegment.ofArray(bytes));
        }
    }

    private static List<JsonObject> objectsIn(JsonElement array) {
        return array == null
                ? List.of()
                : array.getAsJsonArray().asList().stream()
                        .map(JsonElement::getAsJsonObject)
                        .toList();
    }
}

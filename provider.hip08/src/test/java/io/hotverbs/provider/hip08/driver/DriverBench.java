package io.hotverbs.provider.hip08.driver;

import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.provider.hip08.abi.DeviceAttributes;
import io.hotverbs.provider.hip08.abi.Feature;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A driver whose adapter is the test: it reads the rings, and writes CQEs by hand. */
abstract class DriverBench {

    static final int PAIR = 0x12345;
    static final int DEPTH = 64;
    static final int CQ = 7;

    StubKernel kernel;
    Hip08Driver driver;
    Hip08CompletionQueue completions;

    /** The counter of the next CQE to write. */
    int produced;

    DriverBench() {
        open(Feature.QUEUE_PAIR_RECORDS, Feature.WINDOWS);
    }

    static DeviceAttributes device(int hardwareVersion, int cqeBytes, Set<Feature> features) {
        Map<Limit, Long> limits = Map.of(
                Limit.INLINE_BYTES,
                32L,
                Limit.QUEUE_DEPTH,
                32_768L,
                Limit.BUFFERS_PER_REQUEST,
                64L,
                Limit.COMPLETION_QUEUE_CAPACITY,
                1L << 22,
                Limit.SHARED_QUEUE_DEPTH,
                32_768L);
        return new DeviceAttributes(hardwareVersion, 0, cqeBytes, 64, features, limits);
    }

    final void open(Feature... features) {
        open(device(DeviceAttributes.HIP08, 0, Set.of(features)));
    }

    final void open(DeviceAttributes device) {
        kernel = new StubKernel(device);
        driver = new Hip08Driver(kernel, EnumSet.allOf(Feature.class));
        completions = driver.createCompletionRing(CQ, DEPTH, StubKernel.newMemory());
        produced = 0;
    }

    final Hip08QueuePair create(int number, QueuePairType type, int shared, QueuePairCapacity capacity) {
        return driver.createQueuePair(
                new QueuePairSetup(number, type, 1, CQ, CQ, shared, capacity, false), StubKernel.newMemory());
    }

    final Hip08QueuePair connected() {
        return connected(PAIR, 0);
    }

    /** Its sends may have 6 buffers, so its extended area has 256 entries. Its receives may have 3. */
    final Hip08QueuePair connected(int number, int shared) {
        Hip08QueuePair pair = create(number, QueuePairType.RC, shared, new QueuePairCapacity(DEPTH, DEPTH, 6, 3, 32));
        Stream.of(QueuePairState.INIT, QueuePairState.RTR, QueuePairState.RTS).forEach(pair::moveTo);
        return pair;
    }

    final Hip08SharedQueue shared(int depth) {
        return driver.createSharedQueue(new SharedQueueSetup(9, 1, depth, 1), StubKernel.newMemory());
    }

    /** Buffer n has the key n and the address 0x1000 n, counting from 1. */
    static WorkRequest request(long id, Opcode opcode, SendFlags flags, long... lengths) {
        var request = new WorkRequest();
        request.id = id;
        request.opcode = opcode;
        request.flags = flags.bits();
        for (int n = 1; n <= lengths.length; n++) {
            request.buffers.add(n, 0x1000L * n, lengths[n - 1]);
        }
        request.inlineLength = (int) request.buffers.totalLength();
        request.inlineData = MemorySegment.ofArray(new byte[request.inlineLength]);
        return request;
    }

    /** Returns signalled SENDs with the ids from 0. They serve as receives too. */
    static List<WorkRequest> requests(int count, long... lengths) {
        return IntStream.range(0, count)
                .mapToObj(id -> request(id, Opcode.SEND, SIGNALED, lengths))
                .toList();
    }

    static Calls.Posted send(Hip08QueuePair pair, WorkRequest... requests) {
        return Calls.send(pair, List.of(requests));
    }

    /** Writes a CQE by its byte positions. {@code kind} is its first byte, without the owner bit. */
    final ByteBuffer complete(int kind, int status, int pair, int index) {
        int owner = Integer.divideUnsigned(produced, DEPTH) % 2 == 0 ? 0x80 : 0;
        return bytes(completions.ring.entry(produced++).fill((byte) 0))
                .put(0, (byte) (kind | owner))
                .put(1, (byte) status)
                .putShort(2, (short) index)
                .putInt(12, pair);
    }

    final ByteBuffer completeSend(int pair, int index) {
        return complete(0x00, 0, pair, index);
    }

    final ByteBuffer completeReceive(int pair, int index) {
        return complete(0x41, 0, pair, index);
    }

    /** Posts, completes and polls one SEND after another. */
    final void churn(Hip08QueuePair pair, int count, long... lengths) {
        for (WorkRequest request : requests(count, lengths)) {
            completeSend(pair.setup.number(), pair.sends.head);
            send(pair, request);
            assertThat(polledIds()).containsExactly(request.id);
        }
    }

    final List<CompletionEntry> poll() {
        return Calls.poll(completions, 2 * DEPTH);
    }

    final List<Long> polledIds() {
        return poll().stream().map(CompletionEntry::id).toList();
    }

    final long lastDoorbell() {
        return kernel.stores.getLast().value();
    }

    static ByteBuffer wqe(Hip08QueuePair pair, int counter) {
        return bytes(pair.sends.ring.entry(counter));
    }

    static ByteBuffer bytes(MemorySegment entry) {
        return entry.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }
}

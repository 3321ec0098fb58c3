package io.hotverbs.provider.hip08.driver;

import static io.hotverbs.verbs.Errno.EINVAL;

import io.hotverbs.provider.hip08.abi.DeviceAttributes;
import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import io.hotverbs.provider.hip08.abi.Kernel;
import io.hotverbs.provider.hip08.abi.QueuePairRings;
import io.hotverbs.provider.hip08.abi.Registers;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** A kernel with no adapter behind it. It notes what the driver does, and moves queue pairs as Linux would allow. */
final class StubKernel implements Kernel, Registers {

    record Store(int offset, long value) {}

    record Flush(int queuePair, boolean granted) {}

    final List<Store> stores = new ArrayList<>();
    final List<Flush> flushes = new ArrayList<>();

    int queries;

    private final DeviceAttributes device;
    private final Map<Integer, Runnable> events = new HashMap<>();

    StubKernel(DeviceAttributes device) {
        this.device = device;
    }

    /** Returns memory for one object. */
    static Rings newMemory() {
        return new Rings() {
            @Override
            public Resource resource(String name, Supplier<Resource> maker) {
                throw new UnsupportedOperationException();
            }

            @Override
            public void release(String name) {
                throw new UnsupportedOperationException();
            }

            @Override
            public long[] words(String name, int count) {
                return new long[count];
            }

            @Override
            public long[] replaceWords(String name, int count) {
                return words(name, count);
            }

            @Override
            public MemorySegment memory(String name, long bytes) {
                return Arena.ofAuto().allocate(bytes, Sizing.PAGE_BYTES);
            }

            @Override
            public long[] counters() {
                throw new UnsupportedOperationException("only an adapter counts");
            }
        };
    }

    void raiseEvent(int completionQueue) {
        events.get(completionQueue).run();
    }

    @Override
    public void store(int offset, long value) {
        stores.add(new Store(offset, value));
    }

    @Override
    public DeviceAttributes queryDevice() {
        return device;
    }

    @Override
    public Registers mapRegisters() {
        return this;
    }

    @Override
    public QueueContext createCompletionQueue(
            int number, Ring entries, DoorbellRecord record, Runnable onEvent, Rings memory) {
        events.put(number, onEvent);
        return new StubContext(number, false);
    }

    @Override
    public SharedContext createSharedQueue(
            SharedQueueSetup setup, Ring wqes, Ring indexes, DoorbellRecord record, Rings memory) {
        return new StubContext(setup.number(), false);
    }

    @Override
    public PairContext createQueuePair(QueuePairSetup setup, QueuePairRings rings, Runnable onError, Rings memory) {
        return new StubContext(setup.number(), rings.sendRecord() != null);
    }

    @Override
    public int progress() {
        return 0;
    }

    @Override
    public long tick(long nowNs) {
        return Long.MAX_VALUE;
    }

    private final class StubContext implements SharedContext, PairContext {

        private final int number;
        private final boolean canFlush;
        private QueuePairState state = QueuePairState.RESET;
        private int limit;

        StubContext(int number, boolean canFlush) {
            this.number = number;
            this.canFlush = canFlush;
        }

        @Override
        public void moveTo(QueuePairState target) {
            boolean granted = switch (target) {
                case RESET -> true;
                case INIT -> state == QueuePairState.RESET || state == target;
                case RTR -> state == QueuePairState.INIT;
                case RTS -> state == QueuePairState.RTR || state == target;
                case SQD, SQE -> false;
                case ERROR -> canFlush && state != QueuePairState.RESET;
            };
            if (target == QueuePairState.ERROR) {
                flushes.add(new Flush(number, granted));
            }
            if (!granted) {
                throw new VerbsException(EINVAL, "no move from " + state + " to " + target);
            }
            state = target;
        }

        @Override
        public QueuePairState queryState() {
            queries++;
            return state;
        }

        @Override
        public void configure(QueuePairAttributes attributes, Route route) {}

        @Override
        public int limit() {
            return limit;
        }

        @Override
        public void armLimit(int newLimit) {
            limit = newLimit;
        }

        @Override
        public SequencedMap<Long, Long> recentDoorbells() {
            return new TreeMap<>();
        }

        @Override
        public int checkpointBytes() {
            return 0;
        }

        @Override
        public void checkpoint(ByteBuffer out, long nowNs) {}

        @Override
        public void restore(ByteBuffer in) {}

        @Override
        public void close() {}
    }
}

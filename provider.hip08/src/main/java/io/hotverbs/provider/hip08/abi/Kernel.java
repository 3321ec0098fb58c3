package io.hotverbs.provider.hip08.abi;

import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverObject;
import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.SharedQueueSetup;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * The control path, by which the driver shows the adapter its rings. No request or completion passes through here.
 * Each object that it makes is the adapter's context for a queue, and has its own part in a checkpoint.
 */
public interface Kernel {

    DeviceAttributes queryDevice();

    Registers mapRegisters();

    /** {@code onEvent} runs when the queue, having been armed, raises its event. */
    QueueContext createCompletionQueue(
            int number, Ring entries, @Nullable DoorbellRecord record, Runnable onEvent, Rings memory);

    SharedContext createSharedQueue(
            SharedQueueSetup setup, Ring wqes, Ring indexes, @Nullable DoorbellRecord record, Rings memory);

    /** {@code onError} is the event that says the pair has entered the error state. */
    PairContext createQueuePair(QueuePairSetup setup, QueuePairRings rings, Runnable onError, Rings memory);

    /** Lets the adapter run, as {@link Driver#progress} asks. */
    int progress();

    /** Runs the adapter's timers, as {@link Driver#tick} asks. */
    long tick(long nowNs);

    /** What every queue's context has. */
    interface QueueContext extends DriverObject {

        /** Returns the latest stores to the register for this queue, oldest first, each under its serial number. */
        SequencedMap<Long, Long> recentDoorbells();
    }

    /** The context of a shared receive queue. */
    interface SharedContext extends QueueContext {

        int limit();

        void armLimit(int limit);
    }

    /** The context of a queue pair. */
    interface PairContext extends QueueContext {

        /** A system call, which has no place on the data path. */
        QueuePairState queryState();

        void configure(QueuePairAttributes attributes, @Nullable Route route);

        /** A move to the error state, even from there, flushes all that has been posted. A refusal is thrown. */
        void moveTo(QueuePairState target);
    }
}

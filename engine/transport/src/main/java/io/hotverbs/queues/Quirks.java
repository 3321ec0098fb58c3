package io.hotverbs.queues;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.transport.Extension;
import io.hotverbs.transport.Marks;
import io.hotverbs.transport.Qp;
import io.hotverbs.transport.ReliableConnection;
import io.hotverbs.transport.WorkQueues;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.WorkRequest;
import java.util.List;

/** What a provider adds to one of its queue pairs. */
public interface Quirks {

    Quirks NONE = new Quirks() {};

    /** Returns the extension of an RC QP, which is being constructed. */
    default Extension extend(ReliableConnection connection) {
        return Extension.NONE;
    }

    /** Returns whether the send queue has a slot for an internal request. */
    default boolean hasSpareSlot() {
        return false;
    }

    /** Returns the {@link Marks} of a request that is being posted. {@code oldest} is the first that has not completed. */
    default int marksFor(WorkRequest request, Qp qp, WorkQueues queues, int oldest) {
        return 0;
    }

    /** Implements {@link DriverQueuePair#rings}. */
    default List<RingView> rings() {
        throw new VerbsException(EOPNOTSUPP, "the provider has no adapter's rings to show");
    }

    default void onClosed() {}

    /** Implements {@link DriverObject#isIntact} for the pair. */
    default boolean isIntact(Qp qp) {
        return qp.isIntact();
    }
}

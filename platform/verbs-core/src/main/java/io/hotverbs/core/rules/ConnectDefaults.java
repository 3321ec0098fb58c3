package io.hotverbs.core.rules;

import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;

import io.hotverbs.core.driver.Limits;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Endpoint;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import java.util.Set;

/** The choices that {@link QueuePair#connect(Endpoint)} promises. */
public final class ConnectDefaults {
    /** The peer's limit is not known, and most cards take this many. */
    private static final int USUAL_READS = 16;

    private ConnectDefaults() {}

    /** Returns those that need no peer. */
    public static QueuePairAttributes alone(Endpoint self) {
        return QueuePairAttributes.NONE
                .with(QueuePairAttribute.PORT, 1)
                .with(QueuePairAttribute.PKEY_INDEX, 0)
                .with(QueuePairAttribute.SQ_PSN, self.firstPsn());
    }

    public static QueuePairAttributes between(Endpoint self, Endpoint peer, Limits limits) {
        int reads = (int) Math.min(USUAL_READS, limits.get(Limit.READS_IN_FLIGHT));
        return alone(self)
                .with(
                        QueuePairAttribute.ACCESS_FLAGS,
                        limits.supports(Capability.ATOMICS)
                                ? Set.of(REMOTE_WRITE, REMOTE_READ, REMOTE_ATOMIC)
                                : Set.of(REMOTE_WRITE, REMOTE_READ))
                .with(QueuePairAttribute.AV, peer.gid())
                .with(
                        QueuePairAttribute.PATH_MTU,
                        self.mtu().bytes() < peer.mtu().bytes() ? self.mtu() : peer.mtu())
                .with(QueuePairAttribute.DEST_QPN, peer.queuePairNumber())
                .with(QueuePairAttribute.RQ_PSN, peer.firstPsn())
                .with(QueuePairAttribute.MAX_DEST_RD_ATOMIC, reads)
                .with(QueuePairAttribute.MAX_QP_RD_ATOMIC, reads)
                .with(QueuePairAttribute.MIN_RNR_TIMER, 12)
                .with(QueuePairAttribute.TIMEOUT, 14)
                .with(QueuePairAttribute.RETRY_CNT, 7)
                .with(QueuePairAttribute.RNR_RETRY, 7);
    }
}

package io.hotverbs.provider.hfi1;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.transport.Extension;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.wire.Packet;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/** RC without {@code tidrdma}. It declines OPFN requests, which a peer still sends if this card had {@code tidrdma} when they connected. */
record Unextended(int queuePair) implements Extension {

    private static final long CAPABILITY_CODE = 0xf;

    @Override
    public OptionalLong answerInternal(Packet atomic) {
        return atomic.isNegotiation() ? OptionalLong.of(atomic.compare & CAPABILITY_CODE) : OptionalLong.empty();
    }

    @Override
    public void restore(ByteBuffer in, boolean wasInUse) {
        if (wasInUse) {
            throw new VerbsException(
                    EOPNOTSUPP, "queue pair " + queuePair + " has negotiated TID RDMA, and needs tidrdma");
        }
    }
}

package io.hotverbs.provider.hfi1;

import static io.hotverbs.verbs.Errno.EOPNOTSUPP;

import io.hotverbs.transport.Extension;
import io.hotverbs.verbs.VerbsException;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/** RC without {@code tidrdma}. A peer may still ask for that, if it was there when they began to talk. */
record Unextended(int queuePair) implements Extension {

    private static final long CAPABILITY_CODE = 0xf;

    @Override
    public OptionalLong answerOpfn(long parameters) {
        return OptionalLong.of(parameters & CAPABILITY_CODE);
    }

    @Override
    public void restore(ByteBuffer in, boolean wasInUse) {
        if (wasInUse) {
            throw new VerbsException(
                    EOPNOTSUPP, "queue pair " + queuePair + " has negotiated TID RDMA, and needs tidrdma");
        }
    }
}

package io.hotverbs.shell.commands;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One checked request between two devices, on a connection of its own. */
final class Transfer {

    enum Kind {
        SEND,
        WRITE,
        READ
    }

    private final MemoryRegion region;
    private final CompletionQueue completions;
    private final QueuePair pair;
    private @Nullable String failure;

    private Transfer(Context context, long size) {
        ProtectionDomain domain = context.createProtectionDomain();
        region = domain.allocate(size, LOCAL_WRITE, REMOTE_WRITE, REMOTE_READ);
        completions = context.createCompletionQueue(4);
        pair = domain.createQueuePair(QueuePairSpec.reliable(completions));
    }

    /** Returns what went wrong, if anything did. */
    static Optional<String> run(Device from, Device to, Kind kind, long size) {
        try (Context one = from.open();
                Context other = to.open()) {
            var near = new Transfer(one, size);
            var far = new Transfer(other, size);
            near.pair.connect(far.pair.endpoint());
            far.pair.connect(near.pair.endpoint());
            byte[] noise = new byte[Math.toIntExact(size)];
            new SplittableRandom().nextBytes(noise);
            (kind == Kind.READ ? far : near).region.memory().copyFrom(MemorySegment.ofArray(noise));
            far.pair.receive(0, far.region, 0, size);
            near.greet(far.region.remote());
            near.move(kind, far.region.remote(), size);
            boolean intact = near.region.memory().mismatch(far.region.memory()) < 0;
            return Optional.ofNullable(near.failure == null && !intact ? "the data arrived corrupt" : near.failure);
        }
    }

    /** On Omni-Path the first answer starts the negotiation, and the second request waits behind that. */
    private void greet(RemoteRegion remote) {
        if (pair.endpoint().mtu().bytes() > Mtu.MTU_4096.bytes()) {
            move(Kind.WRITE, remote, 0);
            move(Kind.WRITE, remote, 0);
        }
    }

    /** The connection's retries are what ends the wait, if nothing else does. */
    private void move(Kind kind, RemoteRegion remote, long size) {
        boolean posted = false;
        while (!posted || completions.poll(1, this::note) == 0) {
            if (Thread.currentThread().isInterrupted()) {
                throw CommandException.failure("interrupted");
            }
            posted = posted
                    || switch (kind) {
                        case SEND -> pair.send(1, region, 0, size, SIGNALED);
                        case WRITE -> pair.write(1, region, 0, size, remote, 0, SIGNALED);
                        case READ -> pair.read(1, region, 0, size, remote, 0, SIGNALED);
                    };
        }
    }

    private void note(Completion completion) {
        if (!completion.succeeded() && failure == null) {
            failure = completion.explain();
        }
    }
}

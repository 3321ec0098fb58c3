package io.hotverbs.examples.first;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.SendFlags.NONE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendBatch;
import java.time.Duration;

/** One end of a connection, and the usual ways to post and to wait. */
public final class Verbs {
    private static final CompletionHandler PRINT = done -> System.out.println(done);

    private final CompletionChannel channel;
    private final CompletionQueue completions;
    private final MemoryRegion buffer;
    private final QueuePair pair;

    private Verbs(Context context) {
        ProtectionDomain domain = context.createProtectionDomain();
        channel = context.createCompletionChannel();
        completions = context.createCompletionQueue(CompletionQueueSpec.of(256).channel(channel));
        buffer = domain.allocate(1 << 20, LOCAL_WRITE, REMOTE_WRITE);
        pair = domain.createQueuePair(
                QueuePairSpec.reliable(completions).sendDepth(128).sendBuffers(2));
    }

    public static void main(String[] arguments) throws InterruptedException {
        try (Hotverbs hotverbs = Hotverbs.start();
                Context here = hotverbs.device("sim0").open();
                Context there = hotverbs.device("sim1").open()) {
            var near = new Verbs(here);
            var far = new Verbs(there);
            near.pair.connect(far.pair.endpoint());
            far.pair.connect(near.pair.endpoint());

            near.buffer.memory().setString(0, "written");
            near.writeAndSpin(far.buffer.remote());
            System.out.println(far.buffer.memory().getString(0));

            far.pair.receive(7, far.buffer, 0, 0);
            near.postBatch(far.buffer.remote());
            far.sleepUntilDone();
        }
    }

    private void writeAndSpin(RemoteRegion peer) {
        while (!pair.write(1, buffer, 0, buffer.length(), peer, 0, SIGNALED)) {
            completions.poll(16, PRINT);
        }
        while (completions.poll(16, PRINT) == 0) {
            Thread.onSpinWait();
        }
    }

    private void postBatch(RemoteRegion peer) {
        SendBatch batch = pair.newSendBatch();
        batch.write(2, peer, 0, NONE).buffer(buffer, 0, 16).buffer(buffer, 4096, 100);
        batch.sendWithImmediate(3, 42, SIGNALED);
        while (!batch.post()) {
            completions.poll(16, PRINT);
        }
    }

    private void sleepUntilDone() throws InterruptedException {
        completions.arm();
        while (completions.poll(16, PRINT) == 0) {
            var _ = channel.await(Duration.ofSeconds(1));
            completions.arm();
        }
    }
}

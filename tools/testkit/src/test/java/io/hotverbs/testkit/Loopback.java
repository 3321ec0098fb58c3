package io.hotverbs.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.fabric.ModelledCard;
import io.hotverbs.fabric.link.LocalSwitch;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.spi.CardIdentity;
import java.util.Set;
import java.util.SplittableRandom;

/** One device on the real clock, whose queue pairs are connected to each other. */
public final class Loopback implements AutoCloseable {
    public final ManagedDevice device;
    public final Context context;
    public final ProtectionDomain domain;

    public Loopback() {
        var card = new ModelledCard(
                "loop", new CardIdentity("sim", "0000:0001", "1.0.0", Set.of()), new LocalSwitch().plug(new Gid(0, 1)));
        device = new ManagedDevice(card, System::nanoTime, new SplittableRandom(1), () -> {});
        swap();
        context = device.newHandle().open();
        domain = context.createProtectionDomain();
    }

    public void swap() {
        device.handover().to(PlainSource.sim());
    }

    /** Returns a pair that is its own peer. */
    public QueuePair connected(QueuePairSpec spec) {
        QueuePair pair = domain.createQueuePair(spec);
        pair.connect(pair.endpoint());
        return pair;
    }

    /** Polls for one completion, and returns its status and length. */
    public static String next(CompletionQueue queue) {
        var line = new StringBuilder();
        while (queue.poll(
                        1,
                        completion ->
                                line.append(completion.status()).append(' ').append(completion.length()))
                == 0) {
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
        }
        return line.toString();
    }

    @Override
    public void close() {
        context.close();
        device.shutDown("the test is over");
    }
}

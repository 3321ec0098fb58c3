package io.hotverbs.bench;

import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import java.lang.management.ManagementFactory;

/** Prints the heap that each of many connected queue pairs takes. */
public final class IdleQueuePairs {
    private static final int PAIRS = 10_000;

    private IdleQueuePairs() {}

    public static void main(String[] arguments) {
        try (Hotverbs hotverbs = Hotverbs.start();
                Context context = hotverbs.device("sim0").open()) {
            ProtectionDomain domain = context.createProtectionDomain();
            QueuePairSpec spec = QueuePairSpec.reliable(context.createCompletionQueue(1))
                    .sendDepth(1)
                    .receiveDepth(1);
            long before = liveBytes();
            for (int i = 0; i < PAIRS; i++) {
                QueuePair pair = domain.createQueuePair(spec);
                pair.connect(pair.endpoint());
            }
            System.out.println((liveBytes() - before) / PAIRS);
        }
    }

    private static long liveBytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}

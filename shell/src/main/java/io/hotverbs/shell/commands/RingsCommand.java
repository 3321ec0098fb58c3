package io.hotverbs.shell.commands;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.shell.CommandException;
import io.hotverbs.shell.output.QueuePairs;
import io.hotverbs.shell.output.RingDump;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.SendFlags;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verbs:rings",
        description = "Decodes the newest WQEs, CQEs and doorbells of a queue pair on a hip08 card.",
        footer = "  verbs:rings hns0 --example")
final class RingsCommand extends DeviceCommand {

    private static final Duration EXAMPLE_DEADLINE = Duration.ofSeconds(2);

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "QP",
            description = "The queue pair's number. Without it, lists the queue pairs.")
    @Nullable
    Integer queuePair;

    @Option(names = "--example", description = "Run a few requests on a new queue pair, and show that.")
    boolean example;

    @Override
    Object run(Services services) {
        if (!example) {
            return queuePair == null
                    ? QueuePairs.of(device, services.devices().queuePairs(device))
                    : dump(services, queuePair);
        }
        if (queuePair != null) {
            throw CommandException.usage("--example makes a queue pair of its own, so leave " + queuePair + " out");
        }
        try (DeviceLease lease = DeviceLease.of(services.bundle(), device);
                Context context = lease.device().open()) {
            return dump(services, runExample(context).number());
        }
    }

    private RingDump dump(Services services, int number) {
        return new RingDump(device, number, services.devices().rings(device, number));
    }

    /** The pair is its own peer. On a card that loses its packets, the rings show requests that have not completed. */
    private static QueuePair runExample(Context context) {
        ProtectionDomain domain = context.createProtectionDomain();
        CompletionQueue completions = context.createCompletionQueue(8);
        MemoryRegion region = domain.allocate(4096, LOCAL_WRITE, REMOTE_WRITE, REMOTE_READ);
        QueuePair pair = domain.createQueuePair(QueuePairSpec.reliable(completions)
                .sendDepth(4)
                .receiveDepth(4)
                .sendBuffers(3)
                .inlineBytes(8));
        pair.connect(pair.endpoint());
        pair.receive(1, region, 1024, 64);
        pair.newSendBatch()
                .write(2, region.remote(), 2048, SendFlags.NONE)
                .buffer(region, 0, 10)
                .buffer(region, 100, 20)
                .buffer(region, 200, 30)
                .sendWithImmediate(3, 0x11223344, SIGNALED.and(INLINE))
                .inline(MemorySegment.ofArray(new byte[] {'h', 'i'}))
                .read(4, region.remote(), 2048, SIGNALED)
                .buffer(region, 512, 60)
                .post();
        long startNs = System.nanoTime();
        for (int left = 3; left > 0 && System.nanoTime() - startNs < EXAMPLE_DEADLINE.toNanos(); ) {
            left -= completions.poll(left, _ -> {});
        }
        return pair;
    }
}

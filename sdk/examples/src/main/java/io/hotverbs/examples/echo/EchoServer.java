package io.hotverbs.examples.echo;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionChannel;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.SharedReceiveQueue;
import io.hotverbs.verbs.VerbsException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Sends every message back. All its clients share one queue of receives, so its memory does not grow with their number. */
@Component(configurationPid = "example.echo")
public final class EchoServer {
    static final int PORT = 7007;
    static final int MESSAGE_BYTES = 1024;

    private static final int SLOTS = 64;
    private static final Duration A_WHILE = Duration.ofSeconds(1);

    private record Client(QueuePair pair, Connection connection) {}

    private final Context context;
    private final ProtectionDomain domain;
    private final CompletionChannel wakeUps;
    private final CompletionQueue completions;
    private final SharedReceiveQueue receives;
    private final MemoryRegion slots;
    private final Listener listener;
    private final Map<Integer, Client> clients = new ConcurrentHashMap<>();

    /** Replies and receives that a parked device has not taken yet. */
    private final Queue<BooleanSupplier> unposted = new ArrayDeque<>();

    /** The pair on which each slot's reply is under way, or 0. */
    private final int[] replying = new int[SLOTS];

    // The setting device.target names another device.
    @Activate
    public EchoServer(@Reference(name = "device", target = "(verbs.device.name=sim0)") Device device) {
        context = device.open();
        domain = context.createProtectionDomain();
        wakeUps = context.createCompletionChannel();
        completions =
                context.createCompletionQueue(CompletionQueueSpec.of(SLOTS).channel(wakeUps));
        receives = domain.createSharedReceiveQueue(SLOTS, 1);
        slots = domain.allocate((long) SLOTS * MESSAGE_BYTES, Access.LOCAL_WRITE);
        listener = context.listen(PORT);
        IntStream.range(0, SLOTS).forEach(this::recycle);
        repeat(this::admit);
        repeat(this::serve);
    }

    /** That also ends both threads, since their verbs then fail. */
    @Deactivate
    void stop() {
        context.close();
    }

    private void admit() throws InterruptedException {
        Optional<ConnectionRequest> request = listener.await(A_WHILE);
        if (request.isPresent()) {
            QueuePair pair = domain.createQueuePair(
                    QueuePairSpec.reliable(completions).sendDepth(SLOTS).sharedReceives(receives));
            // A first message may be there before accept returns.
            synchronized (clients) {
                try {
                    clients.put(pair.number(), new Client(pair, request.get().accept(pair)));
                } catch (VerbsException clientIsGone) {
                    pair.close();
                }
            }
        }
    }

    private void serve() throws InterruptedException {
        completions.arm();
        while (completions.poll(SLOTS, this::onCompletion) > 0) {
            // Until it is empty.
        }
        unposted.removeIf(BooleanSupplier::getAsBoolean);
        dismissThoseWhoLeft();
        var _ = wakeUps.await(A_WHILE);
    }

    private void onCompletion(Completion completion) {
        int slot = (int) completion.id();
        Client client;
        synchronized (clients) {
            client = clients.get(completion.queuePairNumber());
        }
        if (completion.succeeded() && completion.opcode().isReceive() && client != null) {
            long length = completion.length();
            replying[slot] = completion.queuePairNumber();
            unposted.add(() -> client.pair().send(slot, slots, offsetOf(slot), length, SendFlags.SIGNALED));
        } else {
            recycle(slot);
        }
    }

    private void recycle(int slot) {
        replying[slot] = 0;
        unposted.add(() -> receives.receive(slot, slots, offsetOf(slot), MESSAGE_BYTES));
    }

    /** Disconnecting flushes the replies, and the pair stays until their slots are back. */
    private void dismissThoseWhoLeft() throws InterruptedException {
        for (Client client : List.copyOf(clients.values())) {
            if (client.connection().awaitEnd(Duration.ZERO)) {
                client.connection().disconnect();
                if (IntStream.of(replying)
                        .noneMatch(pair -> pair == client.pair().number())) {
                    clients.remove(client.pair().number());
                    client.connection().close();
                    client.pair().close();
                }
            }
        }
    }

    private static long offsetOf(int slot) {
        return (long) slot * MESSAGE_BYTES;
    }

    private interface Step {
        void run() throws InterruptedException;
    }

    private static void repeat(Step step) {
        Thread.ofVirtual().start(() -> {
            try {
                while (true) {
                    step.run();
                }
            } catch (VerbsException | InterruptedException closed) {
                // The context is closed, or the device lost.
            }
        });
    }
}

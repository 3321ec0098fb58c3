package io.hotverbs.channel;

import io.hotverbs.channel.internal.Knock;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.VerbsException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Lets a server tell a client that has gone from one that may resume. A client listens on a port for as long as it has channels,
 * and never answers there. If a server dials that port and nobody listens, the client has ended or restarted.
 */
final class Presence {
    private static final Duration TIME_TO_DENY = Duration.ofMillis(500);

    private record Address(Gid gid, int port) {}

    private interface Question {
        boolean ask() throws InterruptedException;
    }

    private final SharedDevice shared;

    /** The questions that are under way. Many streams of one client usually break together. */
    private final Map<Address, CompletableFuture<Boolean>> questions = new ConcurrentHashMap<>();

    private @Nullable Listener listener;

    Presence(SharedDevice shared) {
        this.shared = shared;
    }

    /** Returns the port that shows this side's presence until the shared device is closed. */
    synchronized int port() {
        if (listener == null) {
            listener = shared.context.listen(0, 1);
        }
        return listener.port();
    }

    /** Returns whether it is certain that no card has an address. */
    boolean isDeserted(Gid peer) throws InterruptedException {
        return shared.isOnUdp && once(new Address(peer, 0), () -> Knock.findsNobody(shared.device.gid(), peer));
    }

    boolean isGone(Gid client, int port) throws InterruptedException {
        var address = new Address(client, port);
        return isDeserted(client) || once(address, () -> ask(address));
    }

    private boolean once(Address address, Question question) throws InterruptedException {
        var own = new CompletableFuture<Boolean>();
        CompletableFuture<Boolean> other = questions.putIfAbsent(address, own);
        if (other != null) {
            return other.join();
        }
        try {
            own.complete(question.ask());
            return own.join();
        } finally {
            own.complete(false);
            questions.remove(address);
        }
    }

    private boolean ask(Address address) throws InterruptedException {
        try (Context context = shared.device.open()) {
            var spec = QueuePairSpec.reliable(context.createCompletionQueue(2));
            QueuePair pair = context.createProtectionDomain()
                    .createQueuePair(spec.sendDepth(1).receiveDepth(1));
            var options = ConnectionOptions.DEFAULT.withTimeout(TIME_TO_DENY);
            context.dial(pair, address.gid, address.port, options).awaitEstablished();
            return false;
        } catch (VerbsException refusal) {
            return SharedDevice.showsAbsence(refusal, shared.device);
        }
    }
}

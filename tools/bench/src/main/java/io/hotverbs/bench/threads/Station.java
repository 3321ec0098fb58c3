package io.hotverbs.bench.threads;

import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.admin.CardSpec;

/** One end of a connection for 64-byte messages. Several threads may use it at once. */
final class Station {
    static final int BYTES = 64;
    static final CompletionHandler REQUIRE_SUCCESS = completion -> {
        if (!completion.succeeded()) {
            throw new IllegalStateException(completion.explain());
        }
    };

    final CompletionQueue completions;
    final MemoryRegion region;
    final QueuePair pair;

    Station(Context context) {
        ProtectionDomain domain = context.createProtectionDomain();
        completions = context.createCompletionQueue(1024);
        region = domain.allocate(4096, Access.LOCAL_WRITE, Access.REMOTE_WRITE);
        pair = domain.createQueuePair(
                QueuePairSpec.reliable(completions).sendDepth(128).receiveDepth(256));
    }

    /** Plugs in the card with this number, from 1, and opens it. */
    static Context plug(Hotverbs runtime, String link, int number) {
        String name = "bench" + number;
        runtime.cards().plug(CardSpec.of(name, "sim").link(link).address("127.47.91." + number));
        return runtime.device(name).open();
    }

    void connectWith(Station peer) {
        pair.connect(peer.pair.endpoint());
        peer.pair.connect(pair.endpoint());
    }

    boolean offerReceive() {
        return pair.receive(0, region, BYTES, BYTES);
    }
}

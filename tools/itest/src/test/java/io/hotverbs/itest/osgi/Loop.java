package io.hotverbs.itest.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.SendFlags;
import java.util.ArrayList;
import java.util.List;

/** A queue pair that sends to itself, on a completion queue that it may share. */
final class Loop {
    final QueuePair pair;
    final MemoryRegion region;

    private final CompletionQueue queue;

    Loop(ProtectionDomain domain, CompletionQueue queue) {
        this.queue = queue;
        region = domain.allocate(16, Access.LOCAL_WRITE);
        pair = domain.createQueuePair(QueuePairSpec.reliable(queue));
        pair.connect(pair.endpoint());
    }

    static Loop on(Device device) {
        Context context = device.open();
        return new Loop(context.createProtectionDomain(), context.createCompletionQueue(16));
    }

    void receive(long id) {
        assertTrue(pair.receive(id, region, 8, 8));
    }

    void send(long id) {
        assertTrue(pair.send(id, region, 0, 8, SendFlags.SIGNALED));
    }

    /** Polls until there are this many completions, and returns them in the order of their ids, as in {@code 1 SUCCESS}. */
    List<String> await(int count) throws Exception {
        List<String> found = new ArrayList<>();
        InFramework.await(count + " completions have come", () -> {
            queue.poll(16, completion -> found.add(completion.id() + " " + completion.status()));
            return found.size() >= count;
        });
        return found.stream().sorted().toList();
    }

    void assertWorks() throws Exception {
        receive(1);
        send(2);
        assertEquals(List.of("1 SUCCESS", "2 SUCCESS"), await(2));
    }
}

package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expect;
import static io.hotverbs.conformance.rig.Expect.expectAtLeast;
import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.conformance.rig.Waits.await;
import static io.hotverbs.verbs.AsyncEvent.Type.CQ_ERR;
import static io.hotverbs.verbs.Capability.COMPLETION_QUEUE_RESIZE;
import static io.hotverbs.verbs.Capability.QUEUE_EVENTS;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE;
import static io.hotverbs.verbs.CompletionOpcode.SEND;
import static io.hotverbs.verbs.CompletionStatus.LOC_PROT_ERR;
import static io.hotverbs.verbs.CompletionStatus.SUCCESS;
import static io.hotverbs.verbs.CompletionStatus.WR_FLUSH_ERR;
import static io.hotverbs.verbs.Errno.EBUSY;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.EOVERFLOW;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.CompletionCopy;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Events;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Completion queues. */
final class CompletionQueueRules {
    private CompletionQueueRules() {}

    @Rule(number = 33, title = "A completion queue is as large as asked for, from 1 to the limit")
    static void sizes(Rig rig) {
        int most = rig.limit(Limit.COMPLETION_QUEUE_CAPACITY);
        forEach(
                List.of(-1, 0, most + 1),
                size -> expectRefusal(EINVAL, "creating the queue", () -> rig.context.createCompletionQueue(size)));
        forEach(
                List.of(1, 3, Math.min(256, most), Math.min(1000, most)),
                size -> expectAtLeast(
                        "the capacity", rig.context.createCompletionQueue(size).capacity(), size));
    }

    @Rule(number = 34, title = "Only the advertised completion vectors exist")
    static void vectors(Rig rig) {
        int vectors = rig.limit(Limit.COMPLETION_VECTORS);
        Consumer<Integer> create = vector ->
                rig.context.createCompletionQueue(CompletionQueueSpec.of(1).vector(vector));
        forEach(List.of(0, vectors - 1), create);
        forEach(List.of(-1, vectors), vector -> expectRefusal(EINVAL, "using the vector", () -> create.accept(vector)));
    }

    @Rule(number = 35, title = "A poll gives at most what is asked for, oldest first and each once, and does not wait")
    static void polling(Rig rig) {
        ConnectedEnds connection = rig.connect();
        End far = connection.far();
        far.expectNoCompletion();
        deliver(connection, 5);
        expectEqual("the result of polling for none", far.completions.poll(0, _ -> {}), 0);
        List<Long> ids = new ArrayList<>();
        await("five completions", () -> {
            int before = ids.size();
            int polled = far.completions.poll(2, entry -> ids.add(entry.id()));
            expectEqual("the result of a poll", polled, ids.size() - before);
            expect(polled <= 2, "a poll for 2 gave " + polled);
            return ids.size() >= 5;
        });
        expectEqual("the order", ids, List.of(0L, 1L, 2L, 3L, 4L));
        far.expectNoCompletion();
    }

    @Rule(number = 36, title = "Pairs that share a queue keep their numbers, their 64-bit ids and their order")
    static void sharing(Rig rig) {
        CompletionQueue shared = rig.completionQueue();
        List<ConnectedEnds> connections = Stream.generate(() -> ConnectedEnds.between(rig.end(shared), rig.end(shared)))
                .limit(3)
                .toList();
        List<Long> ids = List.of(-1L, Long.MIN_VALUE, 0x0123_4567_89ab_cdefL);
        for (long id : ids) {
            for (ConnectedEnds connection : connections) {
                connection.far().receive(id ^ connection.far().number);
                connection.near().send(id ^ connection.near().number);
            }
        }
        List<CompletionCopy> entries = CompletionCopy.next(shared, 2 * connections.size() * ids.size());
        expect(entries.stream().allMatch(entry -> entry.status() == SUCCESS), "a request failed");
        connections.stream()
                .flatMap(both -> Stream.of(both.near(), both.far()))
                .forEach(end -> expectEqual(
                        "the list of ids of one pair",
                        entries.stream()
                                .filter(entry -> entry.pair() == end.number)
                                .map(CompletionCopy::id)
                                .toList(),
                        ids.stream().map(id -> id ^ end.number).toList()));
    }

    @Rule(number = 37, title = "A failed completion still has its id, its status and its pair")
    static void failedCompletion(Rig rig) {
        End near = rig.connect().near();
        near.receive(Long.MAX_VALUE);
        near.send(Long.MIN_VALUE + 1, Buffer.BYTES, 1, SIGNALED);
        expectEqual(
                "what was polled",
                Set.copyOf(CompletionCopy.next(near.completions, 2)),
                Set.of(
                        new CompletionCopy(Long.MIN_VALUE + 1, LOC_PROT_ERR, near.number, null),
                        new CompletionCopy(Long.MAX_VALUE, WR_FLUSH_ERR, near.number, null)));
    }

    @Rule(number = 38, title = "A completion queue cannot be destroyed while a pair reports to it")
    static void busyQueue(Rig rig) {
        CompletionQueue sends = rig.completionQueue();
        CompletionQueue receives = rig.completionQueue();
        QueuePair pair = rig.domain.createQueuePair(QueuePairSpec.of(RC, sends, receives));
        expectRefusal(EBUSY, "destroying the queue for sends", sends::close);
        expectRefusal(EBUSY, "destroying the queue for receives", receives::close);
        pair.close();
        sends.close();
        receives.close();
    }

    @Rule(number = 39, title = "Resizing keeps the entries, and cannot go below their number")
    @Needs(COMPLETION_QUEUE_RESIZE)
    static void resizing(Rig rig) {
        ConnectedEnds connection = rig.connect();
        CompletionQueue queue = connection.far().completions;
        deliver(connection, 5);
        expectRefusal(EINVAL, "resizing below the unpolled entries", () -> queue.resize(4));
        forEach(List.of(queue.capacity() + 1, 5), size -> {
            queue.resize(size);
            expectAtLeast("the capacity", queue.capacity(), size);
        });
        IntStream.range(0, 5).forEach(id -> connection.far().succeeds(id, RECEIVE));
        connection.passMarker();
    }

    @Rule(number = 40, title = "An overrun raises CQ_ERR and ends the queue")
    @Needs(QUEUE_EVENTS)
    static void overrun(Rig rig) {
        CompletionQueue queue = Events.overrunQueue(rig).completions;
        Events.expectNext(rig, CQ_ERR, queue);
        expectRefusal(EOVERFLOW, "polling past the overrun", () -> CompletionCopy.next(queue, queue.capacity() + 1));
        expectRefusal(EOVERFLOW, "polling again", () -> queue.poll(1, _ -> {}));
    }

    /** Leaves receives 0 and up complete, but not polled, on the far side. */
    static void deliver(ConnectedEnds connection, int messages) {
        for (int id = 0; id < messages; id++) {
            connection.far().receive(id);
            connection.near().send(id);
            connection.near().succeeds(id, SEND);
        }
    }
}

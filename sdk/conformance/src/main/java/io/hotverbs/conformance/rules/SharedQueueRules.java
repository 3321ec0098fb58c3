package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expect;
import static io.hotverbs.conformance.rig.Expect.expectAtLeast;
import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectPosted;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.AsyncEvent.Type.SRQ_LIMIT_REACHED;
import static io.hotverbs.verbs.Capability.DATAGRAMS;
import static io.hotverbs.verbs.Capability.QUEUE_EVENTS;
import static io.hotverbs.verbs.Capability.SHARED_RECEIVE_QUEUES;
import static io.hotverbs.verbs.Capability.SHARED_RECEIVE_QUEUE_RESIZE;
import static io.hotverbs.verbs.Capability.UNRELIABLE_CONNECTED;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE;
import static io.hotverbs.verbs.CompletionOpcode.SEND;
import static io.hotverbs.verbs.Counter.PACKETS_DROPPED;
import static io.hotverbs.verbs.Counter.RNR_NAKS_RECEIVED;
import static io.hotverbs.verbs.Destination.HEADER_BYTES;
import static io.hotverbs.verbs.Errno.EBUSY;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.EOPNOTSUPP;
import static io.hotverbs.verbs.QueuePairAttributes.moveTo;
import static io.hotverbs.verbs.QueuePairState.ERROR;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.QueuePairType.UC;
import static io.hotverbs.verbs.QueuePairType.UD;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Events;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.ReceiveBatch;
import io.hotverbs.verbs.SharedReceiveQueue;
import java.util.List;
import java.util.stream.IntStream;

/** Shared receive queues. */
@Needs(SHARED_RECEIVE_QUEUES)
final class SharedQueueRules {
    private static final int SLOT = 64;

    private SharedQueueRules() {}

    @Rule(number = 100, title = "A shared queue is as large as asked for, up to the limits")
    static void sizes(Rig rig) {
        int buffers = rig.limit(Limit.BUFFERS_PER_REQUEST);
        int depth = rig.limit(Limit.SHARED_QUEUE_DEPTH);
        SharedReceiveQueue queue = rig.domain.createSharedReceiveQueue(5, buffers);
        expectAtLeast("the depth", queue.depth(), 5);
        expectAtLeast("the number of buffers", queue.buffersPerReceive(), buffers);
        expectRefusal(EINVAL, "too deep a queue", () -> rig.domain.createSharedReceiveQueue(depth + 1, 1));
        expectRefusal(EINVAL, "too many buffers", () -> rig.domain.createSharedReceiveQueue(1, buffers + 1));
    }

    @Rule(number = 101, title = "RC and UD can use a shared queue in place of their own, and UC cannot")
    static void types(Rig rig) {
        Pool pool = Pool.of(rig);
        forEach(rig.offered(RC, UD), type -> {
            End far = rig.end(
                    type,
                    spec -> spec.sharedReceives(pool.queue)
                            .receiveDepth(Integer.MAX_VALUE)
                            .receiveBuffers(Integer.MAX_VALUE));
            expectEqual("the pair's own receive depth", far.pair.capacity().receiveDepth(), 0);
            pool.post(1);
            if (type == RC) {
                ConnectedEnds.between(rig.end(RC), far).near().send(2);
            } else {
                far.pair.activate(Rig.QUEUE_KEY);
                rig.datagramEnd().sendTo(2, 0, 8, rig.destination(far.number));
            }
            far.succeeds(1, RECEIVE);
        });
        if (rig.device.supports(UNRELIABLE_CONNECTED)) {
            expectRefusal(EINVAL, "UC on a shared queue", () -> pool.end(UC));
        }
    }

    @Rule(number = 102, title = "A pair on a shared queue takes no receive of its own")
    static void ownReceive(Rig rig) {
        End far = Pool.of(rig).connect().far();
        expectRefusal(EINVAL, "posting a receive to the pair", () -> far.receive(1));
    }

    @Rule(number = 103, title = "Each shared receive is used once, and completes on the pair that took it")
    static void sharing(Rig rig) {
        Pool pool = Pool.of(rig);
        List<ConnectedEnds> connections = List.of(pool.connect(), pool.connect());
        IntStream.range(0, 4).forEach(pool::post);
        for (int id = 0; id < 4; id++) {
            pool.deliver(connections.get(id % 2), id);
        }
        connections.forEach(connection -> connection.far().expectNoCompletion());

        CompletionQueue sends = rig.completionQueue();
        ConnectedEnds split = ConnectedEnds.between(
                rig.end(rig.completionQueue()), rig.endWithSendsTo(sends, spec -> spec.sharedReceives(pool.queue)));
        pool.post(4);
        pool.deliver(split, 4);
        expectEqual("the entries in the send completion queue", sends.poll(1, _ -> {}), 0);
    }

    @Rule(number = 104, title = "A shared queue takes nothing when full, nor too many buffers")
    static void posting(Rig rig) {
        Pool pool = Pool.of(rig);
        MemoryRegion region = pool.buffer.region;
        ReceiveBatch batch =
                pool.queue.newReceiveBatch().receive(0).buffer(region, 0, SLOT).receive(1);
        IntStream.range(0, pool.queue.buffersPerReceive()).forEach(offset -> batch.buffer(region, offset, 1));
        expectRefusal(EINVAL, "one more scatter entry", () -> batch.buffer(region, 0, 1));
        expectEqual("the number pending", batch.pending(), 1);

        IntStream.rangeClosed(1, pool.queue.depth()).forEach(batch::receive);
        expect(!batch.post(), "a list longer than the queue was taken whole");
        expectEqual("the number left over", batch.pending(), 1);
        expect(!pool.queue.receive(-1, region, 0, SLOT), "a full queue took a receive");
        pool.deliver(pool.connect(), 0);
        expectPosted(batch.post());
    }

    @Rule(number = 105, title = "An empty shared queue makes RC wait and UD drop")
    static void empty(Rig rig) {
        Pool pool = Pool.of(rig);
        ConnectedEnds connection = pool.connect();
        connection.near().send(1);
        connection.near().awaitCount(RNR_NAKS_RECEIVED, 1);
        pool.post(2);
        connection.near().succeeds(1, SEND);
        connection.far().succeeds(2, RECEIVE);

        if (rig.device.supports(DATAGRAMS)) {
            End near = rig.datagramEnd();
            End far = pool.end(UD);
            far.pair.activate(Rig.QUEUE_KEY);
            near.sendTo(3, 0, 8, rig.destination(far.number));
            near.succeeds(3, SEND);
            far.awaitCount(PACKETS_DROPPED, 1);
            pool.post(4);
            near.sendTo(5, 0, 1, rig.destination(far.number));
            far.succeeds(4, RECEIVE).expectLength(HEADER_BYTES + 1);
        }
    }

    @Rule(number = 106, title = "An armed limit raises one event when fewer receives are left")
    @Needs(QUEUE_EVENTS)
    static void limit(Rig rig) {
        Pool pool = Pool.of(rig);
        ConnectedEnds connection = pool.connect();
        expectRefusal(EINVAL, "a limit above the depth", () -> pool.queue.armLimit(pool.queue.depth() + 1));
        IntStream.range(0, 4).forEach(pool::post);
        pool.queue.armLimit(3);
        pool.deliver(connection, 0);
        Events.expectNone(rig, SRQ_LIMIT_REACHED);
        expectEqual("the armed limit", pool.queue.limit(), 3);

        pool.deliver(connection, 1);
        Events.expectNext(rig, SRQ_LIMIT_REACHED, pool.queue);
        expectEqual("the limit after its event", pool.queue.limit(), 0);
        pool.deliver(connection, 2);
        Events.expectNone(rig, SRQ_LIMIT_REACHED);
    }

    @Rule(number = 107, title = "A shared queue resizes only if that is advertised, and keeps its receives")
    static void resizing(Rig rig) {
        Pool pool = Pool.of(rig);
        ConnectedEnds connection = pool.connect();
        int depth = pool.queue.depth();
        IntStream.range(0, depth).forEach(pool::post);
        if (rig.device.supports(SHARED_RECEIVE_QUEUE_RESIZE)) {
            expectRefusal(EINVAL, "resizing below what is posted", () -> pool.queue.resize(depth - 1));
            pool.queue.resize(depth + 1);
            expectAtLeast("the depth", pool.queue.depth(), depth + 1L);
            pool.post(depth);
        } else {
            expectRefusal(EOPNOTSUPP, "resizing", () -> pool.queue.resize(depth + 1));
            expectEqual("the depth", pool.queue.depth(), depth);
        }
        IntStream.range(0, depth).forEach(id -> pool.deliver(connection, id));
    }

    @Rule(number = 108, title = "A shared queue outlives a failed pair, and cannot be destroyed under one")
    static void failedPair(Rig rig) {
        Pool pool = Pool.of(rig);
        End failed = pool.connect().far();
        ConnectedEnds survivor = pool.connect();
        pool.post(0);
        pool.post(1);
        failed.pair.modify(moveTo(ERROR));
        pool.deliver(survivor, 0);
        pool.deliver(survivor, 1);
        failed.expectNoCompletion();

        survivor.far().pair.close();
        expectRefusal(EBUSY, "destroying the queue", pool.queue::close);
        failed.pair.close();
        pool.queue.close();
    }

    /** A shared queue and the memory of its receives, in which each id has its slot. */
    private record Pool(Rig rig, SharedReceiveQueue queue, Buffer buffer) {
        static Pool of(Rig rig) {
            return new Pool(rig, rig.domain.createSharedReceiveQueue(4, 1), rig.buffer());
        }

        End end(QueuePairType type) {
            return rig.end(type, spec -> spec.sharedReceives(queue));
        }

        ConnectedEnds connect() {
            return ConnectedEnds.between(rig.end(RC), end(RC));
        }

        void post(long id) {
            expectPosted(queue.receive(id, buffer.region, id * SLOT, SLOT));
        }

        /** Sends a message, and expects it in the receive with this id. */
        void deliver(ConnectedEnds connection, long id) {
            connection.near().send(id, id, SLOT, SIGNALED);
            connection.near().succeeds(id, SEND);
            connection.far().succeeds(id, RECEIVE).expectLength(SLOT);
            buffer.shouldHold(id * SLOT, connection.near().buffer, id, SLOT).verify();
        }
    }
}

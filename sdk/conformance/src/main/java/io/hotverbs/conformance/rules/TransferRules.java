package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expectPosted;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.CompletionOpcode.READ;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE_WRITE_WITH_IMMEDIATE;
import static io.hotverbs.verbs.CompletionOpcode.SEND;
import static io.hotverbs.verbs.CompletionOpcode.WRITE;
import static io.hotverbs.verbs.QueuePairAttribute.PATH_MTU;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.NONE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Operation;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.SendBatch;
import java.util.List;
import java.util.Optional;

/** SEND, WRITE and READ on a reliable connection. */
final class TransferRules {
    /** Several packets at any MTU, and a multiple of none. */
    private static final int LONG_MESSAGE = 10_001;

    private static final int IMMEDIATE = 0x8102_03f4;

    private TransferRules() {}

    @Rule(number = 70, title = "A SEND fills the oldest receive, and both sides complete")
    static void send(Rig rig) {
        ConnectedEnds connection = rig.connect();
        End far = connection.far();
        far.receive(1, 0, 100);
        far.receive(2, 100, 100);
        connection.near().send(3, 7, 33, SIGNALED);
        connection.near().succeeds(3, SEND);
        far.succeeds(1, RECEIVE).expectLength(33);
        far.expectNoCompletion();
        far.buffer.shouldHold(0, connection.near().buffer, 7, 33).verify();
    }

    @Rule(number = 71, title = "Messages of any size arrive once, whole and in order, and complete in order")
    static void ordering(Rig rig) {
        ConnectedEnds connection = rig.connect(QueuePairAttributes.NONE.with(PATH_MTU, Mtu.MTU_256));
        End near = connection.near();
        End far = connection.far();
        List<Integer> sizes = List.of(2049, 1, 255, 256, 257, 512);
        int slot = 2304;
        for (int id = 0; id < sizes.size(); id++) {
            far.receive(id, (long) id * slot, slot);
            near.send(id, id, sizes.get(id), SIGNALED);
        }
        for (int id = 0; id < sizes.size(); id++) {
            near.succeeds(id, SEND);
            far.succeeds(id, RECEIVE).expectLength(sizes.get(id));
            far.buffer.shouldHold((long) id * slot, near.buffer, id, sizes.get(id));
        }
        far.buffer.verify();

        far.receive(9);
        expectPosted(near.pair
                .newSendBatch()
                .read(1, far.buffer.remote, 16_384, SIGNALED)
                .buffer(near.region, 16_384, LONG_MESSAGE)
                .write(2, far.buffer.remote, 8, SIGNALED)
                .buffer(near.region, 0, 1)
                .send(3, SIGNALED)
                .read(4, far.buffer.remote, 0, SIGNALED)
                .buffer(near.region, 8, 1)
                .post());
        near.succeeds(1, READ);
        near.succeeds(2, WRITE);
        near.succeeds(3, SEND);
        near.succeeds(4, READ);
        far.succeeds(9, RECEIVE);
        connection.passMarker();
    }

    @Rule(number = 72, title = "Buffers are gathered and scattered in order, and spare room is left alone")
    static void scatterAndGather(Rig rig) {
        ConnectedEnds connection = rig.connect(RC, spec -> spec.sendBuffers(3).receiveBuffers(3));
        End near = connection.near();
        End far = connection.far();
        expectPosted(far.pair
                .newReceiveBatch()
                .receive(1)
                .buffer(far.region, 20_000, 30)
                .buffer(far.region, 100, 5000)
                .buffer(far.region, 10_000, 500)
                .post());
        expectPosted(near.pair
                .newSendBatch()
                .send(2, SIGNALED)
                .buffer(near.region, 9000, 10)
                .buffer(near.region, 0, 5000)
                .buffer(near.region, 7000, 90)
                .post());
        far.succeeds(1, RECEIVE).expectLength(5100);
        far.buffer
                .shouldHold(20_000, near.buffer, 9000, 10)
                .shouldHold(20_010, near.buffer, 0, 20)
                .shouldHold(100, near.buffer, 20, 4980)
                .shouldHold(5080, near.buffer, 7000, 20)
                .shouldHold(10_000, near.buffer, 7020, 70)
                .verify();
    }

    @Rule(number = 73, title = "A SEND of no bytes, or of no buffers, uses up a receive")
    static void emptySend(Rig rig) {
        ConnectedEnds connection = rig.connect();
        End near = connection.near();
        End far = connection.far();
        far.receive(1);
        far.receive(2);
        near.send(3, 0, 0, SIGNALED);
        expectPosted(near.pair.newSendBatch().send(4, SIGNALED).post());
        near.succeeds(3, SEND);
        near.succeeds(4, SEND);
        far.succeeds(1, RECEIVE).expectLength(0);
        far.succeeds(2, RECEIVE).expectLength(0);
        far.buffer.verify();
    }

    @Rule(number = 74, title = "Immediate data arrives unchanged, and only if it was sent")
    static void immediate(Rig rig) {
        ConnectedEnds connection = rig.connect();
        End near = connection.near();
        End far = connection.far();
        forEach(List.of(IMMEDIATE, 0, -1), value -> {
            far.receive(1);
            expectPosted(near.pair.sendWithImmediate(2, near.region, 0, 8, value, NONE));
            far.succeeds(1, RECEIVE).expectLength(8).expectImmediate(Optional.of(value));
        });
        far.receive(3);
        near.send(4);
        far.succeeds(3, RECEIVE).expectImmediate(Optional.empty());
    }

    @Rule(number = 75, title = "A WRITE changes only its bytes, and the target notices nothing")
    static void write(Rig rig) {
        ConnectedEnds connection = rig.connect();
        End near = connection.near();
        End far = connection.far();
        far.receive(1);
        expectPosted(near.pair.write(2, near.region, 3, LONG_MESSAGE, far.buffer.remote, 101, SIGNALED));
        near.succeeds(2, WRITE);
        near.send(3, 0, 0, SIGNALED);
        far.succeeds(1, RECEIVE).expectLength(0);
        far.buffer.shouldHold(101, near.buffer, 3, LONG_MESSAGE).verify();
    }

    @Rule(number = 76, title = "A WRITE with immediate data uses up a receive, and leaves its buffer alone")
    static void writeWithImmediate(Rig rig) {
        ConnectedEnds connection = rig.connect();
        End near = connection.near();
        End far = connection.far();
        forEach(List.of(0, LONG_MESSAGE), length -> {
            far.receive(1);
            expectPosted(near.pair.writeWithImmediate(
                    2, near.region, 0, length, far.buffer.remote, 64, IMMEDIATE, SIGNALED));
            near.succeeds(2, WRITE);
            far.succeeds(1, RECEIVE_WRITE_WITH_IMMEDIATE).expectLength(length).expectImmediate(Optional.of(IMMEDIATE));
            far.buffer.shouldHold(64, near.buffer, 0, length).verify();
        });
        connection.passMarker();
    }

    @Rule(number = 77, title = "A READ completes when all its data is there, and the target notices nothing")
    static void read(Rig rig) {
        ConnectedEnds connection = rig.connect();
        End near = connection.near();
        expectPosted(near.pair.read(1, near.region, 5, LONG_MESSAGE, connection.far().buffer.remote, 77, SIGNALED));
        near.succeeds(1, READ).expectLength(LONG_MESSAGE);
        near.buffer.shouldHold(5, connection.far().buffer, 77, LONG_MESSAGE).verify();
        connection.passMarker();
        connection.far().buffer.verify();
    }

    @Rule(number = 78, title = "When a receive completes, the WRITEs before it are visible")
    static void writeThenSend(Rig rig) {
        ConnectedEnds connection = rig.connect();
        End near = connection.near();
        End far = connection.far();
        far.receive(1);
        expectPosted(near.pair
                .newSendBatch()
                .write(2, far.buffer.remote, 0, NONE)
                .buffer(near.region, 0, Buffer.BYTES)
                .send(3, NONE)
                .post());
        far.succeeds(1, RECEIVE);
        far.buffer.shouldHold(0, near.buffer, 0, Buffer.BYTES).verify();
    }

    @Rule(number = 79, title = "A fenced request waits for the READs and atomics before it")
    static void fence(Rig rig) {
        // The fenced WRITE carries what the request before it fetches, so starting early shows as stale bytes.
        forEach(rig.offered(Operation.READ, Operation.FETCH_AND_ADD), fetch -> {
            ConnectedEnds connection = rig.connect();
            End near = connection.near();
            Buffer source = connection.far().buffer;
            Buffer copy = rig.buffer();
            int length = fetch.isAtomic() ? Long.BYTES : Buffer.BYTES;
            SendBatch batch = near.pair.newSendBatch();
            (fetch.isAtomic() ? batch.fetchAndAdd(1, source.remote, 0, 1, NONE) : batch.read(1, source.remote, 0, NONE))
                    .buffer(near.region, 0, length);
            expectPosted(batch.write(2, copy.remote, 0, FENCE.and(SIGNALED))
                    .buffer(near.region, 0, length)
                    .post());
            near.succeeds(2, WRITE);
            copy.shouldHold(0, source, 0, length).verify();
        });
    }
}

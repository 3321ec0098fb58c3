package io.hotverbs.provider.hip08;

import static io.hotverbs.verbs.QueuePairAttribute.SERVICE_LEVEL;
import static io.hotverbs.verbs.QueuePairAttribute.STATE;
import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hotverbs.testkit.Model;
import io.hotverbs.testkit.Node;
import io.hotverbs.testkit.TwoNodes;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.SharedReceiveQueue;
import io.hotverbs.verbs.admin.RingView;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.wire.PacketType;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The hip08 driver on its adapter model, as node b, with a sim card for its peer. */
class Hip08Test extends TwoNodes {

    private static final QueuePairAttributes RESET = QueuePairAttributes.NONE.with(STATE, QueuePairState.RESET);

    Hip08Test() {
        super(Model.SIM, Model.HIP08);
    }

    private void use(Model edition) {
        b.swapTo(edition.provider());
    }

    @Test
    void itTalksToASimCardWhileItsEditionChangesAtEveryStep() {
        connect();
        var steps = new AtomicInteger();
        beforeStep = () -> use(steps.incrementAndGet() % 2 == 0 ? Model.HIP08 : Model.HIP08_BASE);
        for (Node from : List.of(a, b)) {
            Node to = from.equals(a) ? b : a;
            long before = to.word(0);
            to.pair.receive(1, to.region, 100_000, 50_000);
            from.pair.send(2, from.region, 8, 50_000, SendFlags.NONE);
            from.pair.write(3, from.region, 16, 30_001, to.region.remote(), 160_000, SendFlags.NONE);
            from.pair.read(4, from.region, 200_000, 30_002, to.region.remote(), 24, SIGNALED);
            from.pair.fetchAndAdd(5, from.region, 240_000, to.region.remote(), 0, 7, SIGNALED);
            settle();

            assertThat(from.polled()).containsExactly("4 READ 30002", "5 FETCH_AND_ADD 8");
            assertThat(to.polled()).containsExactly("1 RECEIVE 50000");
            assertThat(to.bytes(100_000, 50_000)).isEqualTo(from.bytes(8, 50_000));
            assertThat(to.bytes(160_000, 30_001)).isEqualTo(from.bytes(16, 30_001));
            assertThat(from.bytes(200_000, 30_002)).isEqualTo(to.bytes(24, 30_002));
            assertThat(List.of(from.word(240_000), to.word(0))).containsExactly(before, before + 7);
        }
    }

    @Test
    void countersPassTheSixteenBitsOfTheirDoorbellsInBothEditions() {
        b.pair.connect(b.pair.endpoint());
        for (int id = 0; id < 140_000; id++) {
            if (id % 1001 == 0) {
                use(id % 2 == 0 ? Model.HIP08 : Model.HIP08_BASE);
            }
            b.pair.receive(id, b.region, 64, 8);
            b.pair.send(id, b.region, 0, 8, SIGNALED);
            run(0);
            assertThat(b.polled()).containsExactly(id + " RECEIVE 8", id + " SEND 0");
        }
    }

    /** The twelfth defect of the first patches. The device's lock leaves no closer race than this. */
    @ParameterizedTest
    @EnumSource(names = {"HIP08", "HIP08_BASE"})
    void afterAFailureEachRequestCompletesOnceEvenIfPostedBeforeTheFailureIsPolled(Model edition) {
        use(edition);
        connect();
        b.pair.receive(1, b.region, 0, 8);
        b.pair.write(2, b.region, 0, 8, a.region.remote(), Node.BYTES, SendFlags.NONE);
        b.pair.send(3, b.region, 0, 8, SendFlags.NONE);
        settle();
        b.pair.receive(4, b.region, 0, 8);
        b.pair.send(5, b.region, 0, 8, SendFlags.NONE);

        assertThat(b.polled())
                .containsExactly(
                        "2 REM_ACCESS_ERR", "3 WR_FLUSH_ERR", "1 WR_FLUSH_ERR", "4 WR_FLUSH_ERR", "5 WR_FLUSH_ERR");
        settle();
        assertThat(b.polled()).isEmpty();
    }

    @Test
    void aResetPairDoesNotTakeItsOldRecordForReceives() {
        connect();
        b.pair.receive(1, b.region, 0, 8);
        Stream.of(a, b).forEach(node -> node.pair.modify(RESET));
        connect(QueuePairAttribute.RNR_RETRY, 0);

        a.pair.send(2, a.region, 0, 8, SIGNALED);
        settle();
        assertThat(a.polled()).containsExactly("2 RNR_RETRY_EXC_ERR");
    }

    @Test
    void theBaseEditionIsRefusedByTheNameOfASharedQueueUntilThatIsClosed() {
        SharedReceiveQueue shared = b.domain.createSharedReceiveQueue(2, 1);
        QueuePair sharing = connectTo(shared);
        shared.receive(1, b.region, 0, 5000);
        b.tap.dropOnce(packet -> packet.type == PacketType.SEND_LAST);
        a.pair.send(2, a.region, 0, 5000, SIGNALED);
        run(0);

        assertThatThrownBy(() -> use(Model.HIP08_BASE))
                .hasMessageContaining("lacks SHARED_RECEIVE_QUEUES, which " + shared + " uses");
        settle();
        assertThat(b.polled()).containsExactly("1 RECEIVE 5000");

        sharing.close();
        shared.close();
        use(Model.HIP08_BASE);
        assertThat(b.context.device().supports(Capability.SHARED_RECEIVE_QUEUES))
                .isFalse();
    }

    /** One receive has completed and is unpolled, and the other is half filled. */
    @ParameterizedTest
    @ValueSource(strings = {"reset", "closed", "closed while parked"})
    void aPairGivesItsSharedReceivesBackWhenItIs(String ending) {
        SharedReceiveQueue shared = b.domain.createSharedReceiveQueue(2, 1);
        QueuePair sharing = connectTo(shared);
        shared.receive(1, b.region, 0, 5000);
        shared.receive(2, b.region, 0, 5000);
        b.tap.dropping = packet -> packet.type == PacketType.SEND_LAST;
        a.pair.send(3, a.region, 0, 8, SendFlags.NONE);
        a.pair.send(4, a.region, 0, 5000, SendFlags.NONE);
        run(0);
        assertThat(shared.receive(5, b.region, 0, 8)).isFalse();

        switch (ending) {
            case "reset" -> sharing.modify(RESET);
            case "closed" -> sharing.close();
            default -> {
                b.device.handover().park(b.device.status().source());
                sharing.close();
                b.swap();
            }
        }
        assertThat(b.polled()).isEmpty();
        assertThat(Stream.of(6, 7).map(id -> shared.receive(id, b.region, 0, 8)))
                .containsExactly(true, false);
        assertThat(receiveThrough(shared, b.completions, 2)).isEqualTo(2);
        assertThat(b.polled()).containsExactly("2 RECEIVE 0", "6 RECEIVE 0");
    }

    @Test
    void anOverrunCompletionQueueCostsASharedQueueNoReceive() {
        SharedReceiveQueue shared = b.domain.createSharedReceiveQueue(64, 1);
        IntStream.range(0, 64).forEach(id -> shared.receive(id, b.region, 0, 8));
        receiveThrough(shared, b.context.createCompletionQueue(63), 70);

        assertThat(receiveThrough(shared, b.completions, 1)).isEqualTo(1);
        assertThat(b.polled()).containsExactly("63 RECEIVE 0");
    }

    /** Has a new pair send empty messages to itself, and returns how many arrived. */
    private int receiveThrough(SharedReceiveQueue shared, CompletionQueue completions, int messages) {
        CompletionQueue sent = b.context.createCompletionQueue(messages);
        QueuePair loop = b.domain.createQueuePair(QueuePairSpec.of(QueuePairType.RC, sent, completions)
                .sendDepth(messages)
                .sharedReceives(shared));
        loop.connect(loop.endpoint());
        IntStream.range(0, messages).forEach(id -> loop.send(id, b.region, 0, 0, SIGNALED));
        run(0);
        return sent.poll(messages, _ -> {});
    }

    @Test
    void aParkedDeviceWhoseObjectsAreAllClosedTakesAnyEdition() {
        b.domain.createSharedReceiveQueue(2, 1);
        var searches = new AtomicInteger();
        b.device.handover().onEmptied(searches::incrementAndGet);
        b.device.handover().park(b.device.status().source());
        b.context.close();
        assertThat(searches).hasValue(1);

        use(Model.HIP08_BASE);
        assertThat(b.device.status().state()).isEqualTo(DeviceState.ACTIVE);
    }

    private QueuePair connectTo(SharedReceiveQueue shared) {
        QueuePair sharing =
                b.domain.createQueuePair(QueuePairSpec.reliable(b.completions).sharedReceives(shared));
        sharing.connect(a.pair.endpoint());
        a.pair.connect(sharing.endpoint());
        return sharing;
    }

    @Test
    void aCorruptCompletionLosesTheDeviceAndNamesTheField() {
        var memory = new AtomicReference<Rings>();
        b.swapTo((card, host) -> {
            Driver driver = Model.HIP08.provider().attach(card, host);
            return (Driver) Proxy.newProxyInstance(
                    Driver.class.getClassLoader(), new Class<?>[] {Driver.class}, (_, method, arguments) -> {
                        if (method.getName().equals("createCompletionQueue")) {
                            memory.set((Rings) arguments[arguments.length - 1]);
                        }
                        return method.invoke(driver, arguments);
                    });
        });
        memory.get().memory("cqes", 4096).set(JAVA_BYTE, 0, (byte) 0x80);

        assertThatThrownBy(b::polled)
                .hasMessageContaining("is corrupt: its qp_number is 0")
                .hasMessageContaining("ENODEV");
    }

    @Test
    void theRingsShowRegisterDoorbellsGivingWayToRecords() {
        use(Model.HIP08_BASE);
        connect(SERVICE_LEVEL, 5);
        b.pair.receive(1, b.region, 0, 8);
        assertThat(ring("receive queue").summary()).containsEntry("record_doorbell", "none");
        use(Model.HIP08);
        b.pair.receive(2, b.region, 0, 8);
        b.pair.write(3, b.region, 0, 9, a.region.remote(), 0, SIGNALED.and(FENCE));
        settle();

        assertThat(ring("receive queue").summary()).containsEntry("record_doorbell", "2");
        assertThat(ring("doorbells of queue pair").entries())
                .extracting(entry -> entry.fields().get("command"))
                .containsExactly("RQ(0x1)", "SQ(0x0)");
        assertThat(ring("doorbells of queue pair").entries().getLast().fields()).containsEntry("service_level", "5");
        assertThat(ring("send queue").entries().getFirst().fields())
                .containsAllEntriesOf(Map.of(
                        "wr_id",
                        "3",
                        "opcode",
                        "WRITE(0x3)",
                        "strong_order",
                        "1",
                        "sge0.length",
                        "9",
                        "retired",
                        "false"));
        assertThat(ring("completion queue").entries().getFirst().fields())
                .containsAllEntriesOf(Map.of(
                        "status", "SUCCESS(0x0)", "qp_number", Integer.toString(b.pair.number()), "polled", "false"));
        assertThatThrownBy(() -> a.device.rings(a.pair.number())).hasMessageContaining("EOPNOTSUPP");
        assertThatThrownBy(() -> b.device.rings(1)).hasMessageContaining("has no queue pair 1");
    }

    private RingView ring(String name) {
        return b.device.rings(b.pair.number()).stream()
                .filter(ring -> ring.name().startsWith(name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aServiceLevelAboveSevenIsRefused() {
        assertThatThrownBy(() -> connect(SERVICE_LEVEL, 8))
                .hasMessageContaining("SERVICE_LEVEL must be from 0 to 7, not 8");
        assertThat(b.pair.state()).isEqualTo(QueuePairState.RESET);
    }
}

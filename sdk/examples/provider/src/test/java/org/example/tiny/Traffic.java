package org.example.tiny;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.SendFlags;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rounds of a WRITE, a SEND and a READ on each connection, with new random bytes in every round. */
final class Traffic implements AutoCloseable {
    /** Several packets, and no whole number of them. */
    private static final int LENGTH = 20_001;

    private static final int WRITTEN = 0;
    private static final int SENT = LENGTH;
    private static final int READ = 2 * LENGTH;
    private static final long PATIENCE_NS = Duration.ofSeconds(30).toNanos();

    private record End(QueuePair pair, MemoryRegion region, List<Long> completed) {}

    private record Side(Context context, CompletionQueue completions, List<End> ends, Map<Integer, End> byNumber) {
        static Side on(Device device, int connections) {
            Context context = device.open();
            ProtectionDomain domain = context.createProtectionDomain();
            CompletionQueue completions = context.createCompletionQueue(3 * connections);
            List<End> ends = Stream.generate(() -> new End(
                            domain.createQueuePair(QueuePairSpec.reliable(completions)
                                    .sendDepth(3)
                                    .receiveDepth(1)),
                            domain.allocate(3 * LENGTH, Access.LOCAL_WRITE, Access.REMOTE_WRITE, Access.REMOTE_READ),
                            new ArrayList<>()))
                    .limit(connections)
                    .toList();
            return new Side(
                    context,
                    completions,
                    ends,
                    ends.stream().collect(Collectors.toMap(end -> end.pair.number(), end -> end)));
        }

        /** Polls until every end has this many completions. */
        void await(int count) {
            long startNs = System.nanoTime();
            while (ends.stream().anyMatch(end -> end.completed.size() < count)) {
                assertThat(System.nanoTime() - startNs)
                        .as("the wait for completions")
                        .isLessThan(PATIENCE_NS);
                poll();
            }
        }

        int poll() {
            return completions.poll(64, completion -> {
                assertThat(completion.status()).isEqualTo(CompletionStatus.SUCCESS);
                byNumber.get(completion.queuePairNumber()).completed.add(completion.id());
            });
        }
    }

    private final Side near;
    private final Side far;
    private final SplittableRandom random = new SplittableRandom(1);
    private final List<byte[]> expected = new ArrayList<>();
    private long firstId;

    Traffic(Device requester, Device responder, int connections) {
        near = Side.on(requester, connections);
        far = Side.on(responder, connections);
        for (int i = 0; i < connections; i++) {
            near.ends.get(i).pair.connect(far.ends.get(i).pair.endpoint());
            far.ends.get(i).pair.connect(near.ends.get(i).pair.endpoint());
        }
    }

    /** Posts a round but for its receives, so each SEND and the READ behind it stay in flight until it is finished. */
    void begin() {
        expected.clear();
        for (int i = 0; i < near.ends.size(); i++) {
            byte[] bytes = new byte[3 * LENGTH];
            random.nextBytes(bytes);
            expected.add(bytes);
            End end = near.ends.get(i);
            MemoryRegion target = far.ends.get(i).region;
            MemorySegment.copy(MemorySegment.ofArray(bytes), 0, end.region.memory(), 0, READ);
            MemorySegment.copy(MemorySegment.ofArray(bytes), READ, target.memory(), READ, LENGTH);
            assertThat(end.pair.write(
                            firstId, end.region, WRITTEN, LENGTH, target.remote(), WRITTEN, SendFlags.SIGNALED))
                    .isTrue();
            assertThat(end.pair.send(firstId + 1, end.region, SENT, LENGTH, SendFlags.SIGNALED))
                    .isTrue();
            assertThat(end.pair.read(firstId + 2, end.region, READ, LENGTH, target.remote(), READ, SendFlags.SIGNALED))
                    .isTrue();
        }
    }

    /** Expects each request to complete once and in order, and both sides to hold the round's bytes. */
    void finishAndVerify() {
        far.ends.forEach(end ->
                assertThat(end.pair.receive(firstId, end.region, SENT, LENGTH)).isTrue());
        near.await(3);
        far.await(1);
        verify(near, List.of(firstId, firstId + 1, firstId + 2));
        verify(far, List.of(firstId));
        firstId += 3;
    }

    private void verify(Side side, List<Long> ids) {
        assertThat(side.poll()).as("further completions").isZero();
        for (int i = 0; i < side.ends.size(); i++) {
            End end = side.ends.get(i);
            assertThat(end.completed).isEqualTo(ids);
            assertThat(end.region.memory().mismatch(MemorySegment.ofArray(expected.get(i))))
                    .as("the first wrong byte")
                    .isEqualTo(-1);
            end.completed.clear();
        }
    }

    @Override
    public void close() {
        near.context.close();
        far.context.close();
    }
}

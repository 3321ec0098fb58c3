package io.hotverbs.provider.hip08.driver;

import io.hotverbs.provider.hip08.abi.Cqe;
import io.hotverbs.provider.hip08.abi.DeviceAttributes;
import io.hotverbs.provider.hip08.abi.DoorbellRecord;
import io.hotverbs.provider.hip08.abi.Kernel;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.verbs.admin.RingView;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects, for an operator, the newest entries of all that a queue pair uses. */
final class RingViews {

    private static final int ENTRIES = 8;

    private RingViews() {}

    static List<RingView> of(Hip08QueuePair pair) {
        List<RingView> views = new ArrayList<>();
        DeviceAttributes device = pair.driver.device;
        views.add(new RingView(
                "adapter model",
                new Facts().with("firmware", device.firmwareText()).with("state", pair.state()).map,
                List.of()));
        Ring extended = pair.writer.extended;
        views.add(workQueue(
                "send queue",
                pair.sends,
                pair.rings.sendRecord(),
                counter -> Decoding.sendWqe(pair.sends.ring, extended, counter),
                new Facts().with("extended_depth", extended.depth).counter("extended_cursor", pair.writer.cursor)));
        if (pair.receives.ring.depth > 0) {
            views.add(workQueue(
                    "receive queue",
                    pair.receives,
                    pair.rings.receiveRecord(),
                    counter -> Decoding.receiveWqe(pair.receives.ring, counter),
                    new Facts()));
        }
        views.add(doorbells("queue pair " + pair.setup.number(), pair.context));
        if (pair.shared != null) {
            views.add(sharedQueue(pair.shared));
            views.add(doorbells("shared receive queue " + pair.shared.number, pair.shared.context));
        }
        Stream.of(pair.sendCompletions, pair.receiveCompletions).distinct().forEach(queue -> {
            views.add(completionQueue(queue, pair.setup.number()));
            views.add(doorbells("completion queue " + queue.number, queue.context));
        });
        return views;
    }

    private static RingView workQueue(
            String name, WorkQueue queue, @Nullable DoorbellRecord record, IntFunction<Facts> decode, Facts more) {
        Facts summary = new Facts()
                .with("depth", queue.ring.depth)
                .counter("head", queue.head)
                .counter("tail", queue.tail)
                .record(record)
                .and(more);
        return new RingView(
                name,
                summary.map,
                before(queue.head, ENTRIES)
                        .mapToObj(counter -> new Facts()
                                .with("wr_id", queue.idOf(counter))
                                .with("retired", counter - queue.tail < 0)
                                .and(decode.apply(counter))
                                .about(counter, queue.ring.entry(counter)))
                        .toList());
    }

    private static RingView sharedQueue(Hip08SharedQueue queue) {
        Facts summary = new Facts()
                .with("depth", queue.depth())
                .counter("head", queue.head)
                .counter("tail", queue.tail)
                .record(queue.record)
                .with("limit", queue.limit());
        return new RingView(
                "shared receive queue " + queue.number,
                summary.map,
                before(queue.head, Math.min(ENTRIES, queue.depth()))
                        .mapToObj(counter -> {
                            int wqe = queue.indexes.number(counter);
                            return new Facts()
                                    .with("wqe", wqe)
                                    .with("free", !queue.isPosted(wqe))
                                    .and(Decoding.receiveWqe(queue.wqes, wqe))
                                    .about(counter, queue.wqes.entry(wqe));
                        })
                        .toList());
    }

    /** Shows the pair's own entries, polled or not, that the ring still holds. */
    private static RingView completionQueue(Hip08CompletionQueue queue, int pair) {
        Ring ring = queue.ring;
        int end = queue.endOfReady();
        int[] own = before(end, ring.depth)
                .filter(counter -> ring.get(ring.at(counter), Cqe.QUEUE_PAIR) == pair)
                .toArray();
        Facts summary = new Facts()
                .with("depth", ring.depth)
                .counter("consumer_index", queue.consumerIndex)
                .with("ready", end - queue.consumerIndex)
                .record(queue.record)
                .with("cmd_sn", queue.armSequence & 3);
        return new RingView(
                "completion queue " + queue.number,
                summary.map,
                IntStream.of(own)
                        .skip(Math.max(0, own.length - ENTRIES))
                        .mapToObj(counter -> new Facts()
                                .with("polled", counter - queue.consumerIndex < 0)
                                .and(Decoding.cqe(ring, counter))
                                .about(counter, ring.entry(counter)))
                        .toList());
    }

    private static RingView doorbells(String owner, Kernel.QueueContext context) {
        return new RingView(
                "doorbells of " + owner,
                Map.of(),
                context.recentDoorbells().entrySet().stream()
                        .map(rung -> new RingView.Entry(
                                rung.getKey(),
                                HexFormat.of().toHexDigits(Long.reverseBytes(rung.getValue())),
                                Decoding.doorbell(rung.getValue()).map))
                        .toList());
    }

    /** Returns up to {@code most} counters before {@code end}, and none from before the first. */
    private static IntStream before(int end, int most) {
        return IntStream.range((int) -Math.min(most, Integer.toUnsignedLong(end)), 0)
                .map(back -> end + back);
    }
}

package io.hotverbs.traffic.demo;

import io.hotverbs.traffic.DemoListener;
import io.hotverbs.traffic.DemoResult;
import io.hotverbs.traffic.file.FileSource;
import io.hotverbs.traffic.file.PendingCopy;
import io.hotverbs.traffic.file.Source;
import io.hotverbs.traffic.rig.ControlChannel;
import io.hotverbs.traffic.rig.Partner;
import io.hotverbs.traffic.rig.Services;
import io.hotverbs.traffic.rig.Testbed;
import io.hotverbs.traffic.rig.Waits;
import io.hotverbs.traffic.rig.Worker;
import io.hotverbs.verbs.Counter;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The first process of the demo: starts the second, sends the stream and compares the hashes. */
public final class DemoSender {
    /** Generated data that is to be saved stops here, rather than fill a disk. */
    private static final long SAVED_GENERATED_BYTES = 256L << 20;

    private static final long PROGRESS_INTERVAL_NS = 100_000_000;
    private static final Duration FIRST_PART = Duration.ofSeconds(6);
    private static final Duration SECOND_PART = Duration.ofSeconds(3);

    /** At full speed a source goes in at least this many pieces, so that even a small one is under way at each swap. */
    private static final int MIN_PIECES = 64;

    /** While it waits for a swap, it goes in this many, one each millisecond. */
    private static final int SLOW_PIECES = 4096;

    private final Source source;
    private final DemoListener listener;
    private boolean paced;

    private DemoSender(Source source, DemoListener listener) {
        this.source = source;
        this.listener = listener;
    }

    public static DemoResult run(Services services, @Nullable Path file, @Nullable Path out, DemoListener listener) {
        DemoResult first;
        try (Source source = file != null
                        ? new FileSource(file)
                        : new GeneratedSource(out == null ? Source.UNKNOWN_SIZE : SAVED_GENERATED_BYTES, FIRST_PART);
                PendingCopy copy = out == null ? null : new PendingCopy(out, file)) {
            listener.onNote("Streaming " + (file == null ? "generated data" : file)
                    + " to a second process by RDMA WRITE, on modelled hip08 cards over shared memory.");
            listener.onNote(
                    "Both sides upgrade from the driver's base edition (1.x) to the full one (2.x), roll back, and upgrade again.");
            first = new DemoSender(source, listener).play(services, DemoPart.EDITIONS, copy);
        }
        listener.onNote("Second part: generated data by TID RDMA, on modelled hfi1 cards that lose one packet in "
                + Math.round(1 / DemoPart.LOSS) + ".");
        listener.onNote(
                "Both sides update tidrdma: the same code under a higher bundle version, in its own class loader.");
        DemoResult second = new DemoSender(new GeneratedSource(Source.UNKNOWN_SIZE, SECOND_PART), listener)
                .play(services, DemoPart.TID_RDMA, null);
        listener.onNote("Third part: " + (file == null ? "generated data" : "the file again")
                + " through a byte channel, from modelled hfi1 cards to modelled hip08 cards in mid-stream.");
        try (Source source =
                file != null ? new FileSource(file) : new GeneratedSource(SAVED_GENERATED_BYTES, Duration.ZERO)) {
            return first.followedBy(second, Failover.send(services, source, listener));
        }
    }

    private DemoResult play(Services services, DemoPart act, @Nullable PendingCopy copy) {
        try (var testbed = new Testbed(services, "demo");
                var side = new DemoSide(services, testbed, act)) {
            return Partner.inProcess(services.context(), receiver -> {
                receiver.say(new DemoReceiver.Order(act, copy == null ? null : copy.partial.toString()));
                DemoResult result = stream(side, receiver);
                if (copy != null && result.sha256Sent().equals(result.sha256Received())) {
                    copy.commit();
                }
                receiver.say(new DemoReceiver.Goodbye());
                return result;
            });
        }
    }

    private DemoResult stream(DemoSide side, ControlChannel receiver) {
        var stream = new SlotStream(side.context(), receiver);
        var schedule = new SwapSchedule(side, receiver, listener);
        long startNs = System.nanoTime();
        try (var swaps = new Worker<>("demo-swaps", schedule::run)) {
            sendAll(stream, schedule, swaps, startNs);
            paced |= schedule.isOutrunAt(1);
            swaps.result();
        }
        stream.end();
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNs);
        listener.onProgress(1, stream.bytes(), elapsed);
        receiver.say(new DemoReceiver.Finish());
        DemoReceiver.Received received = receiver.expect(DemoReceiver.Received.class);
        double seconds = elapsed.toNanos() / 1e9;
        Map<Counter, Long> counts = side.context().device().counters();
        return new DemoResult(
                stream.bytes(),
                stream.finishHash(),
                received.sha256(),
                schedule.pauses.count(),
                side.restarts() + received.restarts(),
                schedule.pauses.microsecondsAt(50),
                seconds,
                stream.bytes() / seconds / 1e9,
                paced,
                counts.getOrDefault(Counter.TID_RESENDS, 0L),
                counts.getOrDefault(Counter.TID_RESYNCS, 0L),
                null,
                null);
    }

    private void sendAll(SlotStream stream, SwapSchedule schedule, Worker<Integer> swaps, long startNs) {
        long nextProgressNs = startNs;
        while (true) {
            boolean slow = !swaps.isDone() && schedule.isOutrunAt(source.fraction());
            if (slow) {
                paced = true;
                Waits.nap(Duration.ofMillis(1));
            }
            Waits.checkInterrupt();
            // A file may hold more than its size says, as those under /proc do.
            long size = Math.max(source.size(), stream.bytes());
            ByteBuffer slot = stream.claim()
                    .limit(Math.clamp(size / (slow ? SLOW_PIECES : MIN_PIECES), 1, SlotStream.SLOT_BYTES));
            if (!source.fill(slot)) {
                return;
            }
            stream.send(slot);
            long nowNs = System.nanoTime();
            if (nowNs - nextProgressNs >= 0) {
                listener.onProgress(source.fraction(), stream.bytes(), Duration.ofNanos(nowNs - startNs));
                nextProgressNs = nowNs + PROGRESS_INTERVAL_NS;
            }
        }
    }
}

package io.hotverbs.bench.threads;

import io.hotverbs.embedded.Hotverbs;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import java.util.stream.DoubleStream;

/**
 * Prints the nanoseconds that the software needs for one message between two shm cards. One thread plays both ends of a ping-pong, so
 * nothing passes between cores. The argument is {@code send} or {@code write}, which is a WRITE with immediate data.
 */
public final class OneThread {
    private static final int ROUNDS = 8;
    private static final int MESSAGES = 2_000_000;

    private final boolean writes;
    private final CompletionHandler counter = this::count;
    private long arrivals;

    private OneThread(boolean writes) {
        this.writes = writes;
    }

    public static void main(String[] arguments) {
        try (Hotverbs runtime = Hotverbs.start()) {
            var near = new Station(Station.plug(runtime, "shm", 1));
            var far = new Station(Station.plug(runtime, "shm", 2));
            near.connectWith(far);
            near.offerReceive();
            far.offerReceive();
            var player = new OneThread(arguments[0].equals("write"));
            System.out.println(DoubleStream.generate(() -> player.nanosEach(near, far))
                    .limit(ROUNDS)
                    .min()
                    .orElseThrow());
        }
    }

    private double nanosEach(Station near, Station far) {
        RemoteRegion nearMemory = near.region.remote();
        RemoteRegion farMemory = far.region.remote();
        long startNs = System.nanoTime();
        for (int sent = 0; sent < MESSAGES; sent += 2) {
            SendFlags flags = sent % 64 == 0 ? SendFlags.SIGNALED : SendFlags.NONE;
            pass(near, far, farMemory, flags);
            pass(far, near, nearMemory, flags);
        }
        return (double) (System.nanoTime() - startNs) / MESSAGES;
    }

    private void pass(Station from, Station to, RemoteRegion target, SendFlags flags) {
        boolean posted = writes
                ? from.pair.writeWithImmediate(0, from.region, 0, Station.BYTES, target, Station.BYTES, 0, flags)
                : from.pair.send(0, from.region, 0, Station.BYTES, flags);
        if (!posted) {
            throw new IllegalStateException("the send queue is full");
        }
        for (long expected = arrivals + 1; arrivals < expected; ) {
            to.completions.poll(8, counter);
        }
        to.offerReceive();
    }

    private void count(Completion completion) {
        Station.REQUIRE_SUCCESS.onCompletion(completion);
        arrivals += completion.opcode().isReceive() ? 1 : 0;
    }
}

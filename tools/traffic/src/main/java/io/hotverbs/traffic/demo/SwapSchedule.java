package io.hotverbs.traffic.demo;

import io.hotverbs.traffic.DemoListener;
import io.hotverbs.traffic.rig.ControlChannel;
import io.hotverbs.traffic.rig.Pauses;
import io.hotverbs.traffic.rig.Waits;
import java.time.Duration;

/** Swaps both sides each time the stream has covered another quarter of its way. */
final class SwapSchedule {
    private static final int ROUNDS = 3;
    private static final double STRETCH = 1.0 / (ROUNDS + 1);

    final Pauses pauses = new Pauses();

    private final DemoSide side;
    private final ControlChannel receiver;
    private final DemoListener listener;
    private volatile double fraction;
    private volatile int roundsDone;

    SwapSchedule(DemoSide side, ControlChannel receiver, DemoListener listener) {
        this.side = side;
        this.receiver = receiver;
        this.listener = listener;
    }

    /** Notes how far the stream is, and returns whether it is running away from the swaps. */
    boolean isOutrunAt(double streamFraction) {
        fraction = streamFraction;
        return roundsDone < ROUNDS && streamFraction >= (roundsDone + 1.5) * STRETCH;
    }

    int run() {
        for (int round = 1; round <= ROUNDS; round++) {
            while (fraction < round * STRETCH) {
                Waits.nap(Duration.ofMillis(2));
            }
            report("sender", DemoReceiver.Swapped.of(side.swap()));
            receiver.say(new DemoReceiver.SwapNow());
            report("receiver", receiver.expect(DemoReceiver.Swapped.class));
            roundsDone = round;
        }
        return pauses.count();
    }

    private void report(String where, DemoReceiver.Swapped swap) {
        Duration pause = Duration.ofNanos(swap.pauseNs());
        pauses.add(pause);
        listener.onSwap(where, swap.from(), swap.to(), pause);
    }
}

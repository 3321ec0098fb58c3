package io.hotverbs.tidrdma;

import java.util.ArrayList;
import java.util.List;

/** The QPs that wait for a receive context's flows, or for its entries. They are served in order, even if a later one would fit. */
final class WaitQueue {

    /** Sorted by ticket. Checkpoints hold the tickets, so the order survives a swap. */
    private final List<ReceiveFlow> waiters = new ArrayList<>();

    private boolean serving;

    boolean admits(ReceiveFlow flow) {
        return waiters.isEmpty() || waiters.getFirst().equals(flow);
    }

    long nextTicket() {
        return waiters.isEmpty() ? 0 : waiters.getLast().ticket + 1;
    }

    void add(ReceiveFlow flow) {
        int place = waiters.size();
        while (place > 0 && waiters.get(place - 1).ticket > flow.ticket) {
            place--;
        }
        waiters.add(place, flow);
    }

    void remove(ReceiveFlow flow) {
        waiters.remove(flow);
    }

    /** The head's place is 1. */
    int placeOf(ReceiveFlow flow) {
        return waiters.indexOf(flow) + 1;
    }

    /** Lets the head try again, and each next one for as long as they succeed. */
    void serve() {
        if (serving) {
            return;
        }
        serving = true;
        ReceiveFlow tried = null;
        while (!waiters.isEmpty() && !waiters.getFirst().equals(tried)) {
            tried = waiters.getFirst();
            tried.tryAgain.run();
        }
        serving = false;
    }
}

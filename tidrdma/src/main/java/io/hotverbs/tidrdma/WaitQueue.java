package io.hotverbs.tidrdma;

import java.util.ArrayList;
import java.util.List;

/** Those who wait for one kind of a context's resources. Nobody overtakes, even one whose own need could be met. */
final class WaitQueue {

    /** By ticket, which is how a successor finds the order again. */
    private final List<Landing> waiters = new ArrayList<>();

    private boolean serving;

    boolean admits(Landing landing) {
        return waiters.isEmpty() || waiters.getFirst().equals(landing);
    }

    long nextTicket() {
        return waiters.isEmpty() ? 0 : waiters.getLast().ticket + 1;
    }

    void add(Landing landing) {
        int place = waiters.size();
        while (place > 0 && waiters.get(place - 1).ticket > landing.ticket) {
            place--;
        }
        waiters.add(place, landing);
    }

    void remove(Landing landing) {
        waiters.remove(landing);
    }

    /** The head's place is 1. */
    int placeOf(Landing landing) {
        return waiters.indexOf(landing) + 1;
    }

    /** Lets the head try again, and each next one for as long as they succeed. */
    void serve() {
        if (serving) {
            return;
        }
        serving = true;
        Landing tried = null;
        while (!waiters.isEmpty() && !waiters.getFirst().equals(tried)) {
            tried = waiters.getFirst();
            tried.tryAgain.run();
        }
        serving = false;
    }
}

package io.hotverbs.traffic.soak;

import java.util.ArrayDeque;

/** Checks that numbers each turn up once, in the order in which they were announced. */
final class SequenceCheck {
    private final Tally tally;
    private final ArrayDeque<Long> awaited = new ArrayDeque<>();
    private long highest = -1;

    SequenceCheck(Tally tally) {
        this.tally = tally;
    }

    /** Numbers are announced in rising order. */
    void announce(long number) {
        awaited.add(number);
        highest = number;
    }

    /** Records a number that has turned up, and returns whether it was awaited. */
    boolean record(long number) {
        boolean oldest = !awaited.isEmpty() && awaited.element() == number;
        if (awaited.remove(number)) {
            tally.reordered += oldest ? 0 : 1;
            return true;
        }
        if (number >= 0 && number <= highest) {
            tally.duplicated++;
        } else {
            tally.corrupt++;
        }
        return false;
    }

    boolean awaits(long number) {
        return awaited.contains(number);
    }

    boolean isSettled() {
        return awaited.isEmpty();
    }
}

package io.hotverbs.transport;

import java.util.ArrayDeque;

/** The QPs that wait to send on one route. Each route has its own queue, so that a full route holds up no other. */
final class TurnQueue {
    static final int PACKETS_PER_TURN = 16;

    /** Whether this queue is on the scheduler's list. */
    boolean busy;

    private final ArrayDeque<Qp> waiting = new ArrayDeque<>(1);
    private int sentThisTurn;

    void add(Qp qp) {
        if (!qp.waitingForTurn) {
            qp.waitingForTurn = true;
            waiting.add(qp);
        }
    }

    void remove(Qp qp) {
        if (qp.waitingForTurn) {
            qp.waitingForTurn = false;
            // From the back, since a context closes its newest QP first.
            waiting.removeLastOccurrence(qp);
        }
    }

    boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    int transmit(int limit) {
        int sent = 0;
        while (sent < limit && hasWaiting()) {
            Qp qp = waiting.element();
            int many;
            Step step;
            try {
                many = qp.sendFast(Math.min(limit - sent, PACKETS_PER_TURN - sentThisTurn));
                step = many > 0 ? Step.SENT : qp.sendOne();
            } catch (RuntimeException | Error failure) {
                qp.tear();
                throw failure;
            }
            if (step == Step.BLOCKED) {
                break;
            }
            if (step == Step.IDLE) {
                waiting.remove().waitingForTurn = false;
                sentThisTurn = 0;
                continue;
            }
            sent += Math.max(1, many);
            sentThisTurn += Math.max(1, many);
            if (sentThisTurn == PACKETS_PER_TURN) {
                waiting.add(waiting.remove());
                sentThisTurn = 0;
            }
        }
        return sent;
    }
}

package io.hotverbs.transport;

/** Requests and responses take turns, so that a peer which keeps reading does not hold up this side's requests. */
final class RoundRobin implements Arbiter {
    private final ReliableConnection connection;
    private boolean respondedLast;

    RoundRobin(ReliableConnection connection) {
        this.connection = connection;
    }

    @Override
    public Step sendOne() {
        Step step = respondedLast ? connection.sendRequest() : Step.IDLE;
        if (step != Step.IDLE) {
            respondedLast = step == Step.BLOCKED;
            return step;
        }
        step = connection.sendResponse();
        respondedLast = step == Step.SENT;
        return step == Step.IDLE ? connection.sendRequest() : step;
    }
}

package io.hotverbs.tidrdma;

import io.hotverbs.transport.tid.ReceiveContext;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.opa.TidList;
import io.hotverbs.wire.opa.TidPacket;
import java.util.HashMap;
import java.util.Map;

/** What the QPs of one device share: the wait queues, and scratch objects that keep nothing from one step to the next. */
final class TidDevice {

    /** The connections of one receive context that wait for a flow, and those that wait for expected entries. */
    record Queues(WaitQueue flows, WaitQueue entries) {}

    final TidPacket outbound = new TidPacket();
    final WorkRequest request = new WorkRequest();

    final TidList entries = new TidList();

    private final Map<Integer, Queues> queuesByContext = new HashMap<>();

    Queues queuesOf(ReceiveContext context) {
        return queuesByContext.computeIfAbsent(context.number(), _ -> new Queues(new WaitQueue(), new WaitQueue()));
    }
}

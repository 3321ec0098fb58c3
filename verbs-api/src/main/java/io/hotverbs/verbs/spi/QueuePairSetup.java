package io.hotverbs.verbs.spi;

import io.hotverbs.verbs.QueuePairCapacity;
import io.hotverbs.verbs.QueuePairType;

/**
 * What a queue pair is created with. A successor gets the same.
 *
 * @param number the queue pair's number
 * @param type its transport service
 * @param domain the number of its protection domain, for {@link Host#translate}
 * @param sendCompletions the number of the completion queue for the send queue
 * @param receiveCompletions the number of the completion queue for the receive queue
 * @param sharedReceives the number of its shared receive queue, or 0 if it has its own
 * @param capacity the sizes asked for, within the driver's limits
 * @param signalsAll whether unsignalled requests leave completions too
 */
public record QueuePairSetup(
        int number,
        QueuePairType type,
        int domain,
        int sendCompletions,
        int receiveCompletions,
        int sharedReceives,
        QueuePairCapacity capacity,
        boolean signalsAll) {}

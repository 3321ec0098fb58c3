package io.hotverbs.transport;

import io.hotverbs.verbs.spi.QueuePairSetup;
import io.hotverbs.verbs.spi.Rings;

/**
 * What a provider gives the transport for one queue pair.
 *
 * @param receiveDomain the domain of its receives' keys: that of its shared receive queue, if it has one
 * @param rings where its counters are
 */
public record QpParts(QueuePairSetup setup, int receiveDomain, WorkQueues queues, Rings rings) {}

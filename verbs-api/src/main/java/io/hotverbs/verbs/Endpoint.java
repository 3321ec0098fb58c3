package io.hotverbs.verbs;

/**
 * What one side tells the other, by any means, so that it can {@linkplain QueuePair#connect(Endpoint) connect}.
 *
 * @param gid the device's address
 * @param queuePairNumber the queue pair's number
 * @param firstPsn the sequence number of the first packet that this side will send
 * @param mtu the largest packet that this side can take
 */
public record Endpoint(Gid gid, int queuePairNumber, int firstPsn, Mtu mtu) {}

package io.hotverbs.provider.hip08.abi;

import org.jspecify.annotations.Nullable;

/**
 * Where a queue pair's requests are.
 *
 * @param extended the buffers of sends that do not fit in their WQEs; of depth 0 if all do
 * @param receives of depth 0 if the pair has no receive queue of its own
 * @param sendRecord null without record doorbells
 * @param receiveRecord null without record doorbells, or without a receive queue
 */
public record QueuePairRings(
        Ring sends,
        Ring extended,
        Ring receives,
        @Nullable DoorbellRecord sendRecord,
        @Nullable DoorbellRecord receiveRecord) {}

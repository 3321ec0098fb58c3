package io.hotverbs.provider.hip08.abi;

/** What a firmware may offer and an edition may use. */
public enum Feature {
    ATOMICS,
    WINDOWS,
    REREGISTRATION,
    SHARED_QUEUES,
    QUEUE_PAIR_RECORDS,
    COMPLETION_QUEUE_RECORDS,
    SHARED_QUEUE_RECORDS
}

package io.hotverbs.verbs;

/** What a device may offer beyond RC with SEND, WRITE and READ. A verb that it lacks fails with {@code EOPNOTSUPP}. */
public enum Capability {
    /** Compare-and-swap and fetch-and-add. */
    ATOMICS,
    /** {@link QueuePairType#UC} queue pairs. */
    UNRELIABLE_CONNECTED,
    /** {@link QueuePairType#UD} queue pairs and address handles. */
    DATAGRAMS,
    /** Multicast groups, which also need a link that carries them. */
    MULTICAST,
    /** {@link SharedReceiveQueue}, with its limit event. */
    SHARED_RECEIVE_QUEUES,
    /** {@link SharedReceiveQueue#resize}. */
    SHARED_RECEIVE_QUEUE_RESIZE,
    /** {@link CompletionQueue#resize}. */
    COMPLETION_QUEUE_RESIZE,
    /** {@link CompletionChannel}, and arming a completion queue. */
    COMPLETION_CHANNELS,
    /** The {@link AsyncEvent}s of queue pairs and completion queues. Those of ports and the device always come. */
    QUEUE_EVENTS,
    /** {@link MemoryWindow}s of both types. */
    MEMORY_WINDOWS,
    /** {@link FastRegion}. */
    FAST_REGISTRATION,
    /** {@link MemoryRegion#reregister}. */
    REREGISTRATION,
    /** The state {@link QueuePairState#SQD}. */
    SEND_QUEUE_DRAIN,
    /** Registration pins pages, and so counts against the process's limit of locked memory. Memory that its owner could free is refused. Real cards do this, and no model. */
    PINNED_MEMORY,
    /** An operator can have the link reset. */
    LINK_RESET,
    /** {@link Context#listen} and {@link Context#dial}. The link gives this, whatever the provider. */
    CONNECTION_MANAGER,
    /** {@link QueuePair#counters}. Without it they stay 0: a real card counts only for its port, in {@link Device#counters}. */
    PAIR_COUNTERS
}

package io.hotverbs.verbs;

/**
 * Where a datagram goes.
 *
 * @param address the device or group
 * @param queuePairNumber the queue pair there, or {@link #MULTICAST} for a group
 * @param queueKey the receiver's {@link QueuePairAttribute#QKEY}; with the top bit set, the sender's own is used
 */
public record Destination(AddressHandle address, int queuePairNumber, int queueKey) {
    /** The queue pair number that stands for all members of a group. */
    public static final int MULTICAST = 0xff_ffff;

    /** A received datagram starts this far into its buffer, after the routing header, and its length includes that. From an IPv4 address, only the last 20 bytes are a header. */
    public static final int HEADER_BYTES = 40;
}

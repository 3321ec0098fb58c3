package io.hotverbs.verbs;

/** The transport service of a queue pair ({@code ibv_qp_type}). */
public enum QueuePairType {
    /** Reliable connected: every operation; messages arrive once, whole and in order. */
    RC,
    /** Unreliable connected: SEND and WRITE. Success means only that the message left. One that loses a packet completes no receive, though part of it may have been placed. A link that duplicates or reorders packets can do so to messages. */
    UC,
    /** Unreliable datagram: SENDs of one packet, to any {@link Destination}. */
    UD
}

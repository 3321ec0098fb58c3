package io.hotverbs.verbs;

/** The limits that a device advertises ({@code ibv_device_attr}). */
public enum Limit {
    /** Protection domains on the device ({@code max_pd}). */
    PROTECTION_DOMAINS,
    /** Memory regions on the device ({@code max_mr}). */
    MEMORY_REGIONS,
    /** Completion queues on the device ({@code max_cq}). */
    COMPLETION_QUEUES,
    /** Entries in one completion queue ({@code max_cqe}). */
    COMPLETION_QUEUE_CAPACITY,
    /** Queue pairs on the device ({@code max_qp}). */
    QUEUE_PAIRS,
    /** Requests in one send or receive queue ({@code max_qp_wr}). */
    QUEUE_DEPTH,
    /** Scatter/gather entries in one request ({@code max_sge}). */
    BUFFERS_PER_REQUEST,
    /** Bytes of inline data in one request. */
    INLINE_BYTES,
    /** READs and atomics in flight on one queue pair, in each direction ({@code max_qp_rd_atom}). */
    READS_IN_FLIGHT,
    /** Bytes in one message ({@code max_msg_sz}). */
    MESSAGE_BYTES,
    /** Payload bytes in one packet ({@code max_mtu}). */
    MTU_BYTES,
    /** Ports ({@code phys_port_cnt}). */
    PORTS,
    /** Interrupt vectors for completion queues ({@code num_comp_vectors}). */
    COMPLETION_VECTORS,
    /** Shared receive queues on the device ({@code max_srq}). */
    SHARED_QUEUES,
    /** Receives in one shared receive queue ({@code max_srq_wr}). */
    SHARED_QUEUE_DEPTH,
    /** Memory windows on the device ({@code max_mw}). */
    MEMORY_WINDOWS,
    /** Address handles on the device ({@code max_ah}). */
    ADDRESS_HANDLES,
    /** Multicast groups that the device is in ({@code max_mcast_grp}). */
    MULTICAST_GROUPS,
    /** Service levels, counted from 0. */
    SERVICE_LEVELS,
    /** Slots in the table of addresses ({@code gid_tbl_len}). */
    GID_SLOTS,
    /** Partition keys ({@code pkey_tbl_len}). */
    PARTITION_KEYS
}

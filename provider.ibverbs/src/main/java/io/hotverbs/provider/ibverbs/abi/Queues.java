package io.hotverbs.provider.ibverbs.abi;

import io.hotverbs.hardware.ffi.Constant;
import io.hotverbs.hardware.ffi.Field;
import io.hotverbs.hardware.ffi.Struct;

/** Completion queues, shared receive queues and queue pairs. */
public final class Queues {
    private static final Struct CQ = new Struct("struct ibv_cq", 0);
    public static final Field CQ_CONTEXT = CQ.field("cq_context", 16, 8);
    public static final Field CQ_CAPACITY = CQ.field("cqe", 28, 4);

    private static final Struct SRQ = new Struct("struct ibv_srq", 0);
    public static final Field SRQ_CONTEXT = SRQ.field("srq_context", 8, 8);

    public static final Struct SRQ_INIT = new Struct("struct ibv_srq_init_attr", 24);
    public static final Field SRQ_INIT_CONTEXT = SRQ_INIT.field("srq_context", 0, 8);
    public static final Field SRQ_INIT_SIZES = SRQ_INIT.field("attr", 8, 12);

    public static final Struct SRQ_ATTR = new Struct("struct ibv_srq_attr", 12);
    public static final Field SRQ_DEPTH = SRQ_ATTR.field("max_wr", 0, 4);
    public static final Field SRQ_BUFFERS = SRQ_ATTR.field("max_sge", 4, 4);
    public static final Field SRQ_LIMIT = SRQ_ATTR.field("srq_limit", 8, 4);

    private static final Struct QP = new Struct("struct ibv_qp", 0);
    public static final Field QP_CONTEXT = QP.field("qp_context", 8, 8);
    public static final Field QP_NUMBER = QP.field("qp_num", 52, 4);
    public static final Field QP_STATE = QP.field("state", 56, 4);

    public static final Struct QP_INIT = new Struct("struct ibv_qp_init_attr", 64);
    public static final Field INIT_CONTEXT = QP_INIT.field("qp_context", 0, 8);
    public static final Field SEND_CQ = QP_INIT.field("send_cq", 8, 8);
    public static final Field RECEIVE_CQ = QP_INIT.field("recv_cq", 16, 8);
    public static final Field SHARED_QUEUE = QP_INIT.field("srq", 24, 8);
    public static final Field SEND_DEPTH = QP_INIT.field("cap.max_send_wr", 32, 4);
    public static final Field RECEIVE_DEPTH = QP_INIT.field("cap.max_recv_wr", 36, 4);
    public static final Field SEND_BUFFERS = QP_INIT.field("cap.max_send_sge", 40, 4);
    public static final Field RECEIVE_BUFFERS = QP_INIT.field("cap.max_recv_sge", 44, 4);
    public static final Field INLINE_BYTES = QP_INIT.field("cap.max_inline_data", 48, 4);
    public static final Field TYPE = QP_INIT.field("qp_type", 52, 4);
    public static final Field SIGNALS_ALL = QP_INIT.field("sq_sig_all", 56, 4);

    public static final Constant RC = new Constant("IBV_QPT_RC", 2);
    public static final Constant UC = new Constant("IBV_QPT_UC", 3);
    public static final Constant UD = new Constant("IBV_QPT_UD", 4);
    public static final Constant CHANGE_DEPTH = new Constant("IBV_SRQ_MAX_WR", 1);
    public static final Constant CHANGE_LIMIT = new Constant("IBV_SRQ_LIMIT", 2);

    private Queues() {}
}

package io.hotverbs.provider.ibverbs.abi;

import io.hotverbs.hardware.ffi.Field;
import io.hotverbs.hardware.ffi.Struct;

/** Work requests and their buffers. */
public final class Requests {
    public static final Struct SEND = new Struct("struct ibv_send_wr", 128);
    public static final Field ID = SEND.field("wr_id", 0, 8);
    public static final Field NEXT = SEND.field("next", 8, 8);
    public static final Field BUFFERS = SEND.field("sg_list", 16, 8);
    public static final Field BUFFER_COUNT = SEND.field("num_sge", 24, 4);
    public static final Field OPCODE = SEND.field("opcode", 28, 4);
    public static final Field FLAGS = SEND.field("send_flags", 32, 4);
    public static final Field IMMEDIATE = SEND.field("imm_data", 36, 4);
    public static final Field KEY_TO_INVALIDATE = SEND.field("invalidate_rkey", 36, 4);
    public static final Field REMOTE_ADDRESS = SEND.field("wr.rdma.remote_addr", 40, 8);
    public static final Field REMOTE_KEY = SEND.field("wr.rdma.rkey", 48, 4);
    public static final Field ATOMIC_ADDRESS = SEND.field("wr.atomic.remote_addr", 40, 8);
    public static final Field COMPARE_OR_ADD = SEND.field("wr.atomic.compare_add", 48, 8);
    public static final Field SWAP = SEND.field("wr.atomic.swap", 56, 8);
    public static final Field ATOMIC_KEY = SEND.field("wr.atomic.rkey", 64, 4);
    public static final Field ADDRESS_HANDLE = SEND.field("wr.ud.ah", 40, 8);
    public static final Field QUEUE_PAIR = SEND.field("wr.ud.remote_qpn", 48, 4);
    public static final Field QUEUE_KEY = SEND.field("wr.ud.remote_qkey", 52, 4);
    public static final Field WINDOW = SEND.field("bind_mw.mw", 80, 8);
    public static final Field WINDOW_KEY = SEND.field("bind_mw.rkey", 88, 4);
    public static final Field WINDOW_INFO = SEND.field("bind_mw.bind_info", 96, 32);

    public static final Struct RECEIVE = new Struct("struct ibv_recv_wr", 32);
    public static final Field RECEIVE_ID = RECEIVE.field("wr_id", 0, 8);
    public static final Field RECEIVE_NEXT = RECEIVE.field("next", 8, 8);
    public static final Field RECEIVE_BUFFERS = RECEIVE.field("sg_list", 16, 8);
    public static final Field RECEIVE_BUFFER_COUNT = RECEIVE.field("num_sge", 24, 4);

    public static final Struct BUFFER = new Struct("struct ibv_sge", 16);
    public static final Field BUFFER_ADDRESS = BUFFER.field("addr", 0, 8);
    public static final Field BUFFER_LENGTH = BUFFER.field("length", 8, 4);
    public static final Field BUFFER_KEY = BUFFER.field("lkey", 12, 4);

    private Requests() {}
}

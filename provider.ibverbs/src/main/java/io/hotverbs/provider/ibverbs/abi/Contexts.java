package io.hotverbs.provider.ibverbs.abi;

import io.hotverbs.hardware.ffi.Constant;
import io.hotverbs.hardware.ffi.Field;
import io.hotverbs.hardware.ffi.Struct;
import io.hotverbs.verbs.AsyncEvent;
import java.util.Map;

/** An open device, with its function table and its events. */
public final class Contexts {
    private static final Struct CONTEXT = new Struct("struct ibv_context", 0);
    public static final Field ALLOC_MW = CONTEXT.field("ops.alloc_mw", 64, 8);
    public static final Field BIND_MW = CONTEXT.field("ops.bind_mw", 72, 8);
    public static final Field DEALLOC_MW = CONTEXT.field("ops.dealloc_mw", 80, 8);
    public static final Field POLL_CQ = CONTEXT.field("ops.poll_cq", 96, 8);
    public static final Field REQ_NOTIFY_CQ = CONTEXT.field("ops.req_notify_cq", 104, 8);
    public static final Field POST_SRQ_RECV = CONTEXT.field("ops.post_srq_recv", 168, 8);
    public static final Field POST_SEND = CONTEXT.field("ops.post_send", 208, 8);
    public static final Field POST_RECV = CONTEXT.field("ops.post_recv", 216, 8);
    public static final Field ASYNC_FD = CONTEXT.field("async_fd", 268, 4);
    public static final Field VECTORS = CONTEXT.field("num_comp_vectors", 272, 4);

    private static final Struct CHANNEL = new Struct("struct ibv_comp_channel", 0);
    public static final Field CHANNEL_FD = CHANNEL.field("fd", 8, 4);

    public static final Struct EVENT = new Struct("struct ibv_async_event", 16);
    public static final Field EVENT_OBJECT = EVENT.field("element.qp", 0, 8);
    public static final Field EVENT_PORT = EVENT.field("element.port_num", 0, 4);
    public static final Field EVENT_TYPE = EVENT.field("event_type", 8, 4);

    public static final Map<Constant, AsyncEvent.Type> EVENTS = Map.ofEntries(
            event(0, AsyncEvent.Type.CQ_ERR),
            event(1, AsyncEvent.Type.QP_FATAL),
            event(2, AsyncEvent.Type.QP_REQ_ERR),
            event(3, AsyncEvent.Type.QP_ACCESS_ERR),
            event(4, AsyncEvent.Type.COMM_EST),
            event(5, AsyncEvent.Type.SQ_DRAINED),
            event(8, AsyncEvent.Type.DEVICE_FATAL),
            event(9, AsyncEvent.Type.PORT_ACTIVE),
            event(10, AsyncEvent.Type.PORT_ERR),
            event(14, AsyncEvent.Type.SRQ_ERR),
            event(15, AsyncEvent.Type.SRQ_LIMIT_REACHED),
            event(16, AsyncEvent.Type.QP_LAST_WQE_REACHED),
            event(18, AsyncEvent.Type.GID_CHANGE));

    private Contexts() {}

    private static Map.Entry<Constant, AsyncEvent.Type> event(int code, AsyncEvent.Type type) {
        return Map.entry(new Constant("IBV_EVENT_" + type, code), type);
    }
}

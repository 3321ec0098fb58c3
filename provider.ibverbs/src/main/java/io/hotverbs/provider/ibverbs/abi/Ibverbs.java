package io.hotverbs.provider.ibverbs.abi;

import io.hotverbs.hardware.ffi.CFunction;
import io.hotverbs.hardware.ffi.Library;

/** The functions that the library exports. The others are in each context's table. */
public final class Ibverbs {
    private static final Library LIBRARY = Library.require(Library.IBVERBS);

    public static final CFunction GET_DEVICE_LIST = LIBRARY.function("ibv_get_device_list");
    public static final CFunction FREE_DEVICE_LIST = LIBRARY.function("ibv_free_device_list");
    public static final CFunction GET_DEVICE_NAME = LIBRARY.function("ibv_get_device_name");
    public static final CFunction OPEN_DEVICE = LIBRARY.function("ibv_open_device");
    public static final CFunction CLOSE_DEVICE = LIBRARY.function("ibv_close_device");
    public static final CFunction QUERY_DEVICE = LIBRARY.function("ibv_query_device");
    public static final CFunction QUERY_PORT = LIBRARY.function("ibv_query_port");
    public static final CFunction GET_ASYNC_EVENT = LIBRARY.function("ibv_get_async_event");
    public static final CFunction ACK_ASYNC_EVENT = LIBRARY.function("ibv_ack_async_event");
    public static final CFunction ALLOC_PD = LIBRARY.function("ibv_alloc_pd");
    public static final CFunction DEALLOC_PD = LIBRARY.function("ibv_dealloc_pd");
    public static final CFunction REG_MR = LIBRARY.function("ibv_reg_mr");
    public static final CFunction REG_MR_IOVA = LIBRARY.function("ibv_reg_mr_iova");
    public static final CFunction REREG_MR = LIBRARY.function("ibv_rereg_mr");
    public static final CFunction DEREG_MR = LIBRARY.function("ibv_dereg_mr");
    public static final CFunction CREATE_COMP_CHANNEL = LIBRARY.function("ibv_create_comp_channel");
    public static final CFunction DESTROY_COMP_CHANNEL = LIBRARY.function("ibv_destroy_comp_channel");
    public static final CFunction GET_CQ_EVENT = LIBRARY.function("ibv_get_cq_event");
    public static final CFunction ACK_CQ_EVENTS = LIBRARY.function("ibv_ack_cq_events");
    public static final CFunction CREATE_CQ = LIBRARY.function("ibv_create_cq");
    public static final CFunction RESIZE_CQ = LIBRARY.function("ibv_resize_cq");
    public static final CFunction DESTROY_CQ = LIBRARY.function("ibv_destroy_cq");
    public static final CFunction CREATE_SRQ = LIBRARY.function("ibv_create_srq");
    public static final CFunction MODIFY_SRQ = LIBRARY.function("ibv_modify_srq");
    public static final CFunction QUERY_SRQ = LIBRARY.function("ibv_query_srq");
    public static final CFunction DESTROY_SRQ = LIBRARY.function("ibv_destroy_srq");
    public static final CFunction CREATE_QP = LIBRARY.function("ibv_create_qp");
    public static final CFunction MODIFY_QP = LIBRARY.function("ibv_modify_qp");
    public static final CFunction QUERY_QP = LIBRARY.function("ibv_query_qp");
    public static final CFunction DESTROY_QP = LIBRARY.function("ibv_destroy_qp");
    public static final CFunction ATTACH_MCAST = LIBRARY.function("ibv_attach_mcast");
    public static final CFunction DETACH_MCAST = LIBRARY.function("ibv_detach_mcast");
    public static final CFunction CREATE_AH = LIBRARY.function("ibv_create_ah");
    public static final CFunction DESTROY_AH = LIBRARY.function("ibv_destroy_ah");

    private Ibverbs() {}
}

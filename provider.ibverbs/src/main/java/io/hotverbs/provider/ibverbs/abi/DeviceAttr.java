package io.hotverbs.provider.ibverbs.abi;

import io.hotverbs.hardware.ffi.Constant;
import io.hotverbs.hardware.ffi.Field;
import io.hotverbs.hardware.ffi.Struct;

/** What a device and a port say of themselves. */
public final class DeviceAttr {
    public static final Struct DEVICE = new Struct("struct ibv_device_attr", 232);
    public static final Field MAX_QP = DEVICE.field("max_qp", 108, 4);
    public static final Field MAX_QP_WR = DEVICE.field("max_qp_wr", 112, 4);
    public static final Field FLAGS = DEVICE.field("device_cap_flags", 116, 4);
    public static final Field MAX_SGE = DEVICE.field("max_sge", 120, 4);
    public static final Field MAX_CQ = DEVICE.field("max_cq", 128, 4);
    public static final Field MAX_CQE = DEVICE.field("max_cqe", 132, 4);
    public static final Field MAX_MR = DEVICE.field("max_mr", 136, 4);
    public static final Field MAX_PD = DEVICE.field("max_pd", 140, 4);
    public static final Field MAX_QP_RD_ATOM = DEVICE.field("max_qp_rd_atom", 144, 4);
    public static final Field MAX_QP_INIT_RD_ATOM = DEVICE.field("max_qp_init_rd_atom", 156, 4);
    public static final Field ATOMIC_CAP = DEVICE.field("atomic_cap", 164, 4);
    public static final Field MAX_MW = DEVICE.field("max_mw", 176, 4);
    public static final Field MAX_MCAST_GRP = DEVICE.field("max_mcast_grp", 188, 4);
    public static final Field MAX_AH = DEVICE.field("max_ah", 200, 4);
    public static final Field MAX_SRQ = DEVICE.field("max_srq", 212, 4);
    public static final Field MAX_SRQ_WR = DEVICE.field("max_srq_wr", 216, 4);
    public static final Field MAX_SRQ_SGE = DEVICE.field("max_srq_sge", 220, 4);

    public static final Struct PORT = new Struct("struct ibv_port_attr", 52);
    public static final Field MAX_MTU = PORT.field("max_mtu", 4, 4);
    public static final Field ACTIVE_MTU = PORT.field("active_mtu", 8, 4);
    public static final Field GID_TABLE_LENGTH = PORT.field("gid_tbl_len", 12, 4);
    public static final Field MAX_MESSAGE = PORT.field("max_msg_sz", 20, 4);
    public static final Field PKEY_TABLE_LENGTH = PORT.field("pkey_tbl_len", 32, 2);

    public static final Constant NO_ATOMICS = new Constant("IBV_ATOMIC_NONE", 0);
    public static final Constant SRQ_RESIZE = new Constant("IBV_DEVICE_SRQ_RESIZE", 1 << 13);
    public static final Constant WINDOWS = new Constant("IBV_DEVICE_MEM_WINDOW", 1 << 17);
    public static final Constant WINDOWS_2A = new Constant("IBV_DEVICE_MEM_WINDOW_TYPE_2A", 1 << 23);
    public static final Constant WINDOWS_2B = new Constant("IBV_DEVICE_MEM_WINDOW_TYPE_2B", 1 << 24);

    private DeviceAttr() {}
}

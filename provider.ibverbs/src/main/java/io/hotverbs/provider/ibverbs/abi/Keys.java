package io.hotverbs.provider.ibverbs.abi;

import io.hotverbs.hardware.ffi.Constant;
import io.hotverbs.hardware.ffi.Field;
import io.hotverbs.hardware.ffi.Struct;

/** Regions and windows. */
public final class Keys {
    private static final Struct REGION = new Struct("struct ibv_mr", 0);
    public static final Field LKEY = REGION.field("lkey", 36, 4);
    public static final Field RKEY = REGION.field("rkey", 40, 4);

    private static final Struct WINDOW = new Struct("struct ibv_mw", 0);
    public static final Field WINDOW_KEY = WINDOW.field("rkey", 16, 4);

    public static final Struct BIND = new Struct("struct ibv_mw_bind", 48);
    public static final Field BIND_ID = BIND.field("wr_id", 0, 8);
    public static final Field BIND_FLAGS = BIND.field("send_flags", 8, 4);
    public static final Field BIND_INFO = BIND.field("bind_info", 16, 32);

    public static final Struct INFO = new Struct("struct ibv_mw_bind_info", 32);
    public static final Field INFO_REGION = INFO.field("mr", 0, 8);
    public static final Field INFO_ADDRESS = INFO.field("addr", 8, 8);
    public static final Field INFO_LENGTH = INFO.field("length", 16, 8);
    public static final Field INFO_ACCESS = INFO.field("mw_access_flags", 24, 4);

    public static final Constant TYPE_1 = new Constant("IBV_MW_TYPE_1", 1);
    public static final Constant TYPE_2 = new Constant("IBV_MW_TYPE_2", 2);
    public static final Constant CHANGE_MEMORY = new Constant("IBV_REREG_MR_CHANGE_TRANSLATION", 1);
    public static final Constant CHANGE_DOMAIN = new Constant("IBV_REREG_MR_CHANGE_PD", 2);
    public static final Constant CHANGE_ACCESS = new Constant("IBV_REREG_MR_CHANGE_ACCESS", 4);

    private Keys() {}
}

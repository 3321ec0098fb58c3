package io.hotverbs.hardware.ffi;

/** {@code ibv_ah_attr}, the address vector. */
public final class AhAttr {
    public static final Struct STRUCT = new Struct("struct ibv_ah_attr", 32);
    public static final Field DGID = STRUCT.field("grh.dgid", 0, 16);
    public static final Field SGID_INDEX = STRUCT.field("grh.sgid_index", 20, 1);
    public static final Field HOP_LIMIT = STRUCT.field("grh.hop_limit", 21, 1);
    public static final Field TRAFFIC_CLASS = STRUCT.field("grh.traffic_class", 22, 1);
    public static final Field DLID = STRUCT.field("dlid", 24, 2);
    public static final Field SERVICE_LEVEL = STRUCT.field("sl", 26, 1);
    public static final Field IS_GLOBAL = STRUCT.field("is_global", 29, 1);
    public static final Field PORT = STRUCT.field("port_num", 30, 1);

    private AhAttr() {}
}

package io.hotverbs.provider.ibverbs.abi;

import io.hotverbs.hardware.ffi.Constant;

/** The bits that say which attributes of a queue pair are given. */
public final class QpMask {
    public static final Constant STATE = new Constant("IBV_QP_STATE", 1 << 0);
    public static final Constant EN_SQD_ASYNC_NOTIFY = new Constant("IBV_QP_EN_SQD_ASYNC_NOTIFY", 1 << 2);
    public static final Constant ACCESS_FLAGS = new Constant("IBV_QP_ACCESS_FLAGS", 1 << 3);
    public static final Constant PKEY_INDEX = new Constant("IBV_QP_PKEY_INDEX", 1 << 4);
    public static final Constant PORT = new Constant("IBV_QP_PORT", 1 << 5);
    public static final Constant QKEY = new Constant("IBV_QP_QKEY", 1 << 6);
    public static final Constant AV = new Constant("IBV_QP_AV", 1 << 7);
    public static final Constant PATH_MTU = new Constant("IBV_QP_PATH_MTU", 1 << 8);
    public static final Constant TIMEOUT = new Constant("IBV_QP_TIMEOUT", 1 << 9);
    public static final Constant RETRY_CNT = new Constant("IBV_QP_RETRY_CNT", 1 << 10);
    public static final Constant RNR_RETRY = new Constant("IBV_QP_RNR_RETRY", 1 << 11);
    public static final Constant RQ_PSN = new Constant("IBV_QP_RQ_PSN", 1 << 12);
    public static final Constant MAX_QP_RD_ATOMIC = new Constant("IBV_QP_MAX_QP_RD_ATOMIC", 1 << 13);
    public static final Constant MIN_RNR_TIMER = new Constant("IBV_QP_MIN_RNR_TIMER", 1 << 15);
    public static final Constant SQ_PSN = new Constant("IBV_QP_SQ_PSN", 1 << 16);
    public static final Constant MAX_DEST_RD_ATOMIC = new Constant("IBV_QP_MAX_DEST_RD_ATOMIC", 1 << 17);
    public static final Constant DEST_QPN = new Constant("IBV_QP_DEST_QPN", 1 << 20);

    private QpMask() {}
}

package io.hotverbs.wire;

/** The first byte of an AETH: three bits of kind, and five whose meaning depends on the kind. */
public final class Syndrome {
    /** An ACK that gives no credit count. */
    public static final int ACK = 0x1f;

    public static final int SEQUENCE_ERROR = 0x60;
    public static final int INVALID_REQUEST = 0x61;
    public static final int ACCESS_ERROR = 0x62;
    public static final int OPERATIONAL_ERROR = 0x63;

    private static final int KIND = 0x60;
    private static final int CODE = 0x1f;
    private static final int NOT_READY = 0x20;

    private Syndrome() {}

    public static boolean isAck(int syndrome) {
        return (syndrome & KIND) == 0;
    }

    /** Returns a "receiver not ready" (RNR) NAK that asks for the wait with this code. */
    public static int notReady(int timerCode) {
        return NOT_READY | timerCode;
    }

    public static boolean isNotReady(int syndrome) {
        return (syndrome & KIND) == NOT_READY;
    }

    /** Returns the wait that an RNR NAK asks for. */
    public static long notReadyWaitNs(int syndrome) {
        // In units of 10 µs the codes from 1 run 1, 2, 3, 4, 6, 8, 12 and so on, and 0 stands for 32.
        int code = (syndrome & CODE) == 0 ? 32 : syndrome & CODE;
        long units = code == 1 ? 1 : (2L + code % 2) << (code / 2 - 1);
        return units * 10_000;
    }
}

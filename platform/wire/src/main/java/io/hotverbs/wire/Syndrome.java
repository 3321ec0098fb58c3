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
    private static final int RNR_NAK = 0x20;

    private Syndrome() {}

    public static boolean isAck(int syndrome) {
        return (syndrome & KIND) == 0;
    }

    /** Returns a "receiver not ready" (RNR) NAK that asks for the wait with this code. */
    public static int rnrNak(int timerCode) {
        return RNR_NAK | timerCode;
    }

    public static boolean isRnrNak(int syndrome) {
        return (syndrome & KIND) == RNR_NAK;
    }

    /** Returns the wait that an RNR NAK asks for. */
    public static long rnrWaitNs(int syndrome) {
        // In units of 10 µs, and 0 stands for 32.
        return countOf((syndrome & CODE) == 0 ? 32 : syndrome & CODE) * 10_000L;
    }

    /** Returns the RNR NAK with the shortest wait that is not below {@code waitNs}, or else the one with the longest. */
    public static int rnrNakFor(long waitNs) {
        int code = 1;
        while (code <= CODE && rnrWaitNs(code) < waitNs) {
            code++;
        }
        return rnrNak(code & CODE);
    }

    /** Returns an ACK that tells of as many receives as it can, but no more than there are. */
    public static int ackWithCredits(int receives) {
        int power = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(receives);
        return receives < 2 ? receives : Math.min(ACK - 1, 2 * power + ((receives >> (power - 1)) & 1));
    }

    /** Returns the receives that an ACK tells of. */
    public static int credits(int syndrome) {
        return countOf(syndrome & CODE);
    }

    /** The codes from 0 stand for 0, 1, 2, 3, 4, 6, 8, 12 and so on. */
    private static int countOf(int code) {
        return code < 2 ? code : (2 + code % 2) << (code / 2 - 1);
    }

    public static String describe(int nak) {
        return switch (nak) {
            case SEQUENCE_ERROR -> "sequence error";
            case INVALID_REQUEST -> "invalid request";
            case ACCESS_ERROR -> "access error";
            case OPERATIONAL_ERROR -> "operational error";
            default -> isRnrNak(nak) ? "not ready for " + rnrWaitNs(nak) / 1000 + " us" : "syndrome " + nak;
        };
    }
}

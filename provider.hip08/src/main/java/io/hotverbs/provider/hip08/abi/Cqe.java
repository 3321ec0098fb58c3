package io.hotverbs.provider.hip08.abi;

import static io.hotverbs.provider.hip08.abi.Field.bit;

import io.hotverbs.verbs.CompletionStatus;
import java.util.Arrays;

/** The layout of a completion. Its second half describes a datagram's source, and RC has no use for that. */
public final class Cqe {

    public static final int BYTES = 32;

    public static final Field OPCODE = new Field("opcode", 4, 0);
    public static final Field IS_RECEIVE = bit("receive", 6);
    public static final Field OWNER = bit("owner", 7);
    public static final Field STATUS = new Field("status", 15, 8);
    public static final Field WQE_INDEX = new Field("wqe_index", 31, 16);

    /** Also the key that the message invalidated. */
    public static final Field IMMEDIATE = new Field("immediate", 63, 32);

    public static final Field QUEUE_PAIR = new Field("qp_number", 119, 96);
    public static final Field SUB_STATUS = new Field("sub_status", 127, 120);
    public static final Field BYTE_COUNT = new Field("byte_count", 159, 128);

    // The opcodes of receives. A send has that of its WQE.
    public static final int GOT_WRITE_WITH_IMMEDIATE = 0;
    public static final int GOT_SEND = 1;
    public static final int GOT_SEND_WITH_IMMEDIATE = 2;
    public static final int GOT_SEND_WITH_INVALIDATE = 3;

    private static final CompletionStatus[] STATUSES = new CompletionStatus[256];

    static {
        Arrays.fill(STATUSES, CompletionStatus.GENERAL_ERR);
        for (CompletionStatus status : CompletionStatus.values()) {
            STATUSES[codeOf(status)] = status;
        }
    }

    private Cqe() {}

    public static int codeOf(CompletionStatus status) {
        return switch (status) {
            case SUCCESS -> 0x00;
            case LOC_LEN_ERR -> 0x01;
            case LOC_QP_OP_ERR -> 0x02;
            case LOC_PROT_ERR -> 0x04;
            case WR_FLUSH_ERR -> 0x05;
            case MW_BIND_ERR -> 0x06;
            case BAD_RESP_ERR -> 0x10;
            case LOC_ACCESS_ERR -> 0x11;
            case REM_INV_REQ_ERR -> 0x12;
            case REM_ACCESS_ERR -> 0x13;
            case REM_OP_ERR -> 0x14;
            case RETRY_EXC_ERR -> 0x15;
            case RNR_RETRY_EXC_ERR -> 0x16;
            case REM_ABORT_ERR -> 0x22;
            case GENERAL_ERR -> 0x23;
            case REM_INV_RD_REQ_ERR -> 0x24;
        };
    }

    /** A code that has no meaning is a general error too. */
    public static CompletionStatus statusOf(long code) {
        return STATUSES[(int) code];
    }

    /** Returns whether a status tells of a new failure, after which the rest of the pair's requests must be flushed. */
    public static boolean callsForFlush(long code) {
        return code != codeOf(CompletionStatus.SUCCESS)
                && code != codeOf(CompletionStatus.WR_FLUSH_ERR)
                && code != codeOf(CompletionStatus.GENERAL_ERR);
    }
}

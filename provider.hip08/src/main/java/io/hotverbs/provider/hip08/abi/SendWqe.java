package io.hotverbs.provider.hip08.abi;

import static io.hotverbs.provider.hip08.abi.Field.bit;

import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.spi.Opcode;
import org.jspecify.annotations.Nullable;

/** The layout of a request on an RC send queue. */
public final class SendWqe {

    public static final int BYTES = 64;

    /** Where the first two buffers are, or the inline data, or an atomic's buffer and operands. */
    public static final int BODY = 32;

    public static final int INNER_BUFFERS = 2;

    /** The opcode and the flags: the only bits that every request overwrites. */
    public static final Field CONTROL = new Field("control", 31, 0);

    public static final Field OPCODE = new Field("opcode", 4, 0);
    public static final Field OWNER = bit("owner", 7);
    public static final Field IS_SIGNALED = bit("signaled", 8);

    /** The fence that waits for READ data to land. Bit 9 is a weaker one, which does not. */
    public static final Field STRONG_ORDER = bit("strong_order", 10);

    public static final Field IS_SOLICITED = bit("solicited", 11);
    public static final Field IS_INLINE = bit("inline", 12);
    public static final Field LENGTH = new Field("length", 63, 32);

    /** Also the key to invalidate, or a window's new key. */
    public static final Field IMMEDIATE = new Field("immediate", 95, 64);

    public static final Field BUFFER_COUNT = new Field("sge_count", 127, 120);
    public static final Field EXTENDED_START = new Field("extended_sge_start", 151, 128);
    public static final Field INLINE_IS_EXTENDED = bit("inline_extended", 159);
    public static final Field REMOTE_KEY = new Field("rkey", 191, 160);
    public static final Field REMOTE_ADDRESS = new Field("remote_address", 255, 192);

    public static final Field SWAP_OR_ADD = new Field("swap_or_add", 447, 384);
    public static final Field COMPARE = new Field("compare", 511, 448);

    // A bind has these in place of the count, the extended start and the first buffer.
    public static final Field WINDOW_LENGTH_LOW = new Field("window_length_low", 127, 96);
    public static final Field WINDOW_LENGTH_HIGH = new Field("window_length_high", 159, 128);
    public static final Field WINDOW_TYPE_2 = bit("type_2", 256);
    public static final Field WINDOW_ATOMIC = bit("remote_atomic", 258);
    public static final Field WINDOW_READ = bit("remote_read", 259);
    public static final Field WINDOW_WRITE = bit("remote_write", 260);

    public static final int INVALID_OPCODE = 0x1f;

    private static final @Nullable Opcode[] OPCODES = new Opcode[INVALID_OPCODE + 1];

    static {
        for (Opcode opcode : Opcode.values()) {
            OPCODES[codeOf(opcode)] = opcode;
        }
        OPCODES[INVALID_OPCODE] = null;
    }

    private SendWqe() {}

    /** Returns the code of an operation in a WQE, and in the CQE that answers it. */
    public static int codeOf(Opcode opcode) {
        return switch (opcode) {
            case SEND -> 0x0;
            case SEND_WITH_INVALIDATE -> 0x1;
            case SEND_WITH_IMMEDIATE -> 0x2;
            case WRITE -> 0x3;
            case WRITE_WITH_IMMEDIATE -> 0x4;
            case READ -> 0x5;
            case COMPARE_AND_SWAP -> 0x6;
            case FETCH_AND_ADD -> 0x7;
            case LOCAL_INVALIDATE -> 0xb;
            case BIND_WINDOW -> 0xc;
            case FAST_REGISTER -> INVALID_OPCODE;
        };
    }

    public static @Nullable Opcode opcodeOf(long code) {
        return OPCODES[(int) code];
    }

    /** Returns whether an operation names the peer's memory. */
    public static boolean isRemote(Opcode opcode) {
        return opcode.completion() == CompletionOpcode.WRITE || opcode.fetches();
    }
}

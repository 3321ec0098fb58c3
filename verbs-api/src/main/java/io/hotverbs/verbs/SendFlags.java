package io.hotverbs.verbs;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Options of a request on the send queue ({@code ibv_send_flags}). Combine them with {@link #and}, which allocates nothing. */
public final class SendFlags {
    private static final List<String> NAMES = List.of("FENCE", "SIGNALED", "SOLICITED", "INLINE");
    private static final SendFlags[] ALL =
            IntStream.range(0, 1 << NAMES.size()).mapToObj(SendFlags::new).toArray(SendFlags[]::new);

    /** No option. The request leaves a completion only if it fails. */
    public static final SendFlags NONE = ALL[0];

    /** The request starts only when the READs and atomics before it have finished. */
    public static final SendFlags FENCE = ALL[1];

    /** The request leaves a completion. Polling it frees its slot and those of the unsignalled requests before it. */
    public static final SendFlags SIGNALED = ALL[2];

    /** The message is marked as a solicited event for the receiver. */
    public static final SendFlags SOLICITED = ALL[4];

    /** The data of a SEND or WRITE is copied during the call, so its buffer is free at once and its key is not checked. */
    public static final SendFlags INLINE = ALL[8];

    private final int bits;

    private SendFlags(int bits) {
        this.bits = bits;
    }

    /** Returns these options together with {@code more}. */
    public SendFlags and(SendFlags more) {
        return ALL[bits | more.bits];
    }

    /** Returns the options as libibverbs numbers them. */
    public int bits() {
        return bits;
    }

    @Override
    public String toString() {
        StringJoiner names = new StringJoiner("|").setEmptyValue("NONE");
        for (int bit = 0; bit < NAMES.size(); bit++) {
            if ((bits & (1 << bit)) != 0) {
                names.add(NAMES.get(bit));
            }
        }
        return names.toString();
    }
}

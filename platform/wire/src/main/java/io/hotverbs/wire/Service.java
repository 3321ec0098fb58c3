package io.hotverbs.wire;

import org.jspecify.annotations.Nullable;

/** The transport services. The top three bits of an opcode name one, and the rest are the {@link PacketType}. */
public enum Service {
    RC(0x00),
    UC(0x20),
    UD(0x60);

    static final int BITS = 0xe0;

    final int opcodeBits;

    Service(int opcodeBits) {
        this.opcodeBits = opcodeBits;
    }

    /** Returns the service that an opcode names, or null if there is none or it lacks packets of this type. */
    static @Nullable Service of(int opcode, PacketType type) {
        return switch (opcode & BITS) {
            case 0x00 -> RC;
            case 0x20 -> type.opcode() <= PacketType.WRITE_ONLY_IMMEDIATE.opcode() ? UC : null;
            case 0x60 -> type == PacketType.SEND_ONLY || type == PacketType.SEND_ONLY_IMMEDIATE ? UD : null;
            default -> null;
        };
    }
}

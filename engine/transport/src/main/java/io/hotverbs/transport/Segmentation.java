package io.hotverbs.transport;

import static io.hotverbs.wire.PacketType.COMPARE_SWAP;
import static io.hotverbs.wire.PacketType.FETCH_ADD;
import static io.hotverbs.wire.PacketType.READ_REQUEST;
import static io.hotverbs.wire.PacketType.READ_RESPONSE_FIRST;
import static io.hotverbs.wire.PacketType.READ_RESPONSE_LAST;
import static io.hotverbs.wire.PacketType.READ_RESPONSE_MIDDLE;
import static io.hotverbs.wire.PacketType.READ_RESPONSE_ONLY;
import static io.hotverbs.wire.PacketType.SEND_FIRST;
import static io.hotverbs.wire.PacketType.SEND_LAST;
import static io.hotverbs.wire.PacketType.SEND_LAST_IMMEDIATE;
import static io.hotverbs.wire.PacketType.SEND_LAST_INVALIDATE;
import static io.hotverbs.wire.PacketType.SEND_MIDDLE;
import static io.hotverbs.wire.PacketType.SEND_ONLY;
import static io.hotverbs.wire.PacketType.SEND_ONLY_IMMEDIATE;
import static io.hotverbs.wire.PacketType.SEND_ONLY_INVALIDATE;
import static io.hotverbs.wire.PacketType.WRITE_FIRST;
import static io.hotverbs.wire.PacketType.WRITE_LAST;
import static io.hotverbs.wire.PacketType.WRITE_LAST_IMMEDIATE;
import static io.hotverbs.wire.PacketType.WRITE_MIDDLE;
import static io.hotverbs.wire.PacketType.WRITE_ONLY;
import static io.hotverbs.wire.PacketType.WRITE_ONLY_IMMEDIATE;

import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.wire.PacketType;

/** Which packet type carries which part of a message. */
final class Segmentation {
    private Segmentation() {}

    static PacketType request(Opcode opcode, boolean first, boolean last) {
        return switch (opcode) {
            case SEND -> pick(first, last, SEND_FIRST, SEND_MIDDLE, SEND_LAST, SEND_ONLY);
            case SEND_WITH_IMMEDIATE ->
                pick(first, last, SEND_FIRST, SEND_MIDDLE, SEND_LAST_IMMEDIATE, SEND_ONLY_IMMEDIATE);
            case SEND_WITH_INVALIDATE ->
                pick(first, last, SEND_FIRST, SEND_MIDDLE, SEND_LAST_INVALIDATE, SEND_ONLY_INVALIDATE);
            case WRITE -> pick(first, last, WRITE_FIRST, WRITE_MIDDLE, WRITE_LAST, WRITE_ONLY);
            case WRITE_WITH_IMMEDIATE ->
                pick(first, last, WRITE_FIRST, WRITE_MIDDLE, WRITE_LAST_IMMEDIATE, WRITE_ONLY_IMMEDIATE);
            case READ -> READ_REQUEST;
            case COMPARE_AND_SWAP -> COMPARE_SWAP;
            case FETCH_AND_ADD -> FETCH_ADD;
            case LOCAL_INVALIDATE, BIND_WINDOW, FAST_REGISTER ->
                throw new IllegalArgumentException(opcode + " sends no packet");
        };
    }

    static PacketType readResponse(boolean first, boolean last) {
        return pick(first, last, READ_RESPONSE_FIRST, READ_RESPONSE_MIDDLE, READ_RESPONSE_LAST, READ_RESPONSE_ONLY);
    }

    private static PacketType pick(
            boolean first, boolean last, PacketType opening, PacketType middle, PacketType closing, PacketType only) {
        if (first) {
            return last ? only : opening;
        }
        return last ? closing : middle;
    }
}

package io.hotverbs.provider.hip08.driver;

import static io.hotverbs.verbs.SendFlags.INLINE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hotverbs.provider.hip08.abi.Cqe;
import io.hotverbs.provider.hip08.abi.Doorbell;
import io.hotverbs.provider.hip08.abi.Field;
import io.hotverbs.provider.hip08.abi.ReceiveWqe;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.provider.hip08.abi.SendWqe;
import io.hotverbs.provider.hip08.abi.SendWqeReader;
import io.hotverbs.provider.hip08.abi.Sge;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Names the fields of entries and doorbells. Those that an entry's opcode does not use hold old bytes, and are left out. */
final class Decoding {

    private static final List<String> COMMANDS = List.of("SQ", "RQ", "SRQ", "CQ_CONSUMED", "CQ_ARM");
    private static final List<String> RECEIVES =
            List.of("WRITE_WITH_IMMEDIATE", "SEND", "SEND_WITH_IMMEDIATE", "SEND_WITH_INVALIDATE");

    private Decoding() {}

    static Facts sendWqe(Ring ring, Ring extended, int counter) {
        int at = ring.at(counter);
        Opcode opcode = SendWqe.opcodeOf(ring.get(at, SendWqe.OPCODE));
        Facts facts = new Facts()
                .with("opcode", coded(ring.get(at, SendWqe.OPCODE), opcode))
                .numbers(
                        ring,
                        at,
                        SendWqe.OWNER,
                        SendWqe.IS_SIGNALED,
                        SendWqe.STRONG_ORDER,
                        SendWqe.IS_SOLICITED,
                        SendWqe.IS_INLINE)
                .hex(ring, at, SendWqe.IMMEDIATE);
        // Without its owner bit, the slot holds what a refused request left.
        if (opcode == null || (ring.get(at, SendWqe.OWNER) != 0) != ring.ownerBit(counter)) {
            return facts;
        }
        if (SendWqe.isRemote(opcode) || opcode == Opcode.BIND_WINDOW) {
            facts.hex(ring, at, SendWqe.REMOTE_KEY, SendWqe.REMOTE_ADDRESS);
        }
        var request = new WorkRequest();
        SendWqeReader.read(ring, extended, counter, request);
        if (opcode == Opcode.BIND_WINDOW) {
            return facts.with("window_length", request.windowLength)
                    .numbers(
                            ring,
                            at,
                            SendWqe.WINDOW_TYPE_2,
                            SendWqe.WINDOW_ATOMIC,
                            SendWqe.WINDOW_READ,
                            SendWqe.WINDOW_WRITE);
        }
        facts.numbers(ring, at, SendWqe.LENGTH, SendWqe.BUFFER_COUNT, SendWqe.EXTENDED_START);
        if (opcode.isAtomic()) {
            facts.hex(ring, at, SendWqe.SWAP_OR_ADD, SendWqe.COMPARE);
        }
        if (!request.has(INLINE)) {
            return facts.and(buffers(request.buffers));
        }
        MemorySegment data = ring.memory.asSlice(request.inlineOffset, request.inlineLength);
        return facts.with("data", HexFormat.of().formatHex(data.toArray(JAVA_BYTE)));
    }

    static Facts receiveWqe(Ring ring, int counter) {
        var buffers = new BufferList();
        ReceiveWqe.read(ring, counter, buffers);
        return buffers(buffers);
    }

    private static Facts buffers(BufferList buffers) {
        var facts = new Facts();
        for (int entry = 0; entry < buffers.size(); entry++) {
            String sge = "sge" + entry + ".";
            facts.with(sge + Sge.LENGTH.name(), buffers.length(entry))
                    .hex(sge + Sge.LOCAL_KEY.name(), Integer.toUnsignedLong(buffers.key(entry)))
                    .hex(sge + Sge.ADDRESS.name(), buffers.address(entry));
        }
        return facts;
    }

    static Facts cqe(Ring ring, int counter) {
        int at = ring.at(counter);
        long opcode = ring.get(at, Cqe.OPCODE);
        long status = ring.get(at, Cqe.STATUS);
        Object meaning = ring.get(at, Cqe.IS_RECEIVE) == 0 ? SendWqe.opcodeOf(opcode) : nameIn(RECEIVES, opcode);
        return new Facts()
                .with("opcode", coded(opcode, meaning))
                .with("status", coded(status, Cqe.statusOf(status)))
                .numbers(
                        ring,
                        at,
                        Cqe.IS_RECEIVE,
                        Cqe.OWNER,
                        Cqe.WQE_INDEX,
                        Cqe.QUEUE_PAIR,
                        Cqe.SUB_STATUS,
                        Cqe.BYTE_COUNT)
                .hex(ring, at, Cqe.IMMEDIATE);
    }

    static Facts doorbell(long doorbell) {
        int command = (int) Doorbell.COMMAND.unpack(doorbell);
        List<Field> fields = switch (command) {
            case Doorbell.SEND -> List.of(Doorbell.QUEUE, Doorbell.HEAD, Doorbell.SERVICE_LEVEL);
            case Doorbell.RECEIVE, Doorbell.SHARED_RECEIVE -> List.of(Doorbell.QUEUE, Doorbell.HEAD);
            default -> List.of(Doorbell.QUEUE, Doorbell.CONSUMER_INDEX, Doorbell.SOLICITED_ONLY, Doorbell.SEQUENCE);
        };
        Facts facts = new Facts().with("command", coded(command, nameIn(COMMANDS, command)));
        fields.forEach(field -> facts.with(field.name(), field.unpack(doorbell)));
        return facts;
    }

    private static @Nullable String nameIn(List<String> names, long code) {
        return code < names.size() ? names.get((int) code) : null;
    }

    private static String coded(long code, @Nullable Object meaning) {
        return Objects.toString(meaning, "unknown") + "(0x" + Long.toHexString(code) + ")";
    }
}

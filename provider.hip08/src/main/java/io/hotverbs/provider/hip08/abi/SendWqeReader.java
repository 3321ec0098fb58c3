package io.hotverbs.provider.hip08.abi;

import static io.hotverbs.provider.hip08.abi.SendWqe.BODY;
import static io.hotverbs.provider.hip08.abi.SendWqe.BUFFER_COUNT;
import static io.hotverbs.provider.hip08.abi.SendWqe.COMPARE;
import static io.hotverbs.provider.hip08.abi.SendWqe.CONTROL;
import static io.hotverbs.provider.hip08.abi.SendWqe.EXTENDED_START;
import static io.hotverbs.provider.hip08.abi.SendWqe.IMMEDIATE;
import static io.hotverbs.provider.hip08.abi.SendWqe.INNER_BUFFERS;
import static io.hotverbs.provider.hip08.abi.SendWqe.IS_INLINE;
import static io.hotverbs.provider.hip08.abi.SendWqe.IS_SIGNALED;
import static io.hotverbs.provider.hip08.abi.SendWqe.IS_SOLICITED;
import static io.hotverbs.provider.hip08.abi.SendWqe.LENGTH;
import static io.hotverbs.provider.hip08.abi.SendWqe.OPCODE;
import static io.hotverbs.provider.hip08.abi.SendWqe.OWNER;
import static io.hotverbs.provider.hip08.abi.SendWqe.REMOTE_ADDRESS;
import static io.hotverbs.provider.hip08.abi.SendWqe.REMOTE_KEY;
import static io.hotverbs.provider.hip08.abi.SendWqe.STRONG_ORDER;
import static io.hotverbs.provider.hip08.abi.SendWqe.SWAP_OR_ADD;
import static io.hotverbs.provider.hip08.abi.SendWqe.WINDOW_ATOMIC;
import static io.hotverbs.provider.hip08.abi.SendWqe.WINDOW_LENGTH_HIGH;
import static io.hotverbs.provider.hip08.abi.SendWqe.WINDOW_LENGTH_LOW;
import static io.hotverbs.provider.hip08.abi.SendWqe.WINDOW_READ;
import static io.hotverbs.provider.hip08.abi.SendWqe.WINDOW_TYPE_2;
import static io.hotverbs.provider.hip08.abi.SendWqe.WINDOW_WRITE;
import static io.hotverbs.provider.hip08.abi.SendWqe.opcodeOf;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.SendFlags.FENCE;
import static io.hotverbs.verbs.SendFlags.INLINE;
import static io.hotverbs.verbs.SendFlags.SIGNALED;
import static io.hotverbs.verbs.SendFlags.SOLICITED;

import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.spi.BufferList;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;

/** Turns a send WQE back into a request, all but its id. */
public final class SendWqeReader {

    private SendWqeReader() {}

    /** Throws if the slot holds no finished WQE of this lap. */
    public static void read(Ring ring, Ring extended, int counter, WorkRequest into) {
        int at = ring.at(counter);
        long first = ring.word(at, CONTROL);
        Opcode opcode = opcodeOf(OPCODE.unpack(first));
        if (opcode == null || OWNER.isSetIn(first) != ring.ownerBit(counter)) {
            throw new IllegalStateException("WQE " + Integer.toUnsignedString(counter) + " has a wrong "
                    + (opcode == null ? OPCODE : OWNER).name());
        }
        into.opcode = opcode;
        into.flags = flag(first, IS_SIGNALED, SIGNALED)
                | flag(first, STRONG_ORDER, FENCE)
                | flag(first, IS_SOLICITED, SOLICITED);
        into.buffers.clear();
        if (opcode != Opcode.SEND) {
            readOperands(ring, at, into);
        }
        if (opcode == Opcode.BIND_WINDOW) {
            readWindow(ring, at, into);
        } else if (IS_INLINE.isSetIn(first) && !opcode.isAtomic()) {
            into.flags |= INLINE.bits();
            into.inlineData = ring.memory;
            into.inlineOffset = (long) at + BODY;
            into.inlineLength = (int) LENGTH.unpack(first);
        } else {
            readBuffers(ring, extended, at, into.buffers);
        }
    }

    private static int flag(long word, Field field, SendFlags meaning) {
        return field.isSetIn(word) ? meaning.bits() : 0;
    }

    private static void readOperands(Ring ring, int at, WorkRequest into) {
        into.immediate = (int) ring.get(at, IMMEDIATE);
        into.remoteKey = (int) ring.get(at, REMOTE_KEY);
        into.remoteAddress = ring.word(at, REMOTE_ADDRESS);
        into.swapOrAdd = ring.word(at, SWAP_OR_ADD);
        into.compare = ring.word(at, COMPARE);
    }

    private static void readWindow(Ring ring, int at, WorkRequest into) {
        long rights = ring.word(at, WINDOW_TYPE_2);
        into.windowLength = (ring.get(at, WINDOW_LENGTH_HIGH) << Integer.SIZE) | ring.get(at, WINDOW_LENGTH_LOW);
        into.windowOfType2 = WINDOW_TYPE_2.isSetIn(rights);
        into.access = (WINDOW_ATOMIC.isSetIn(rights) ? REMOTE_ATOMIC.bit() : 0)
                | (WINDOW_READ.isSetIn(rights) ? REMOTE_READ.bit() : 0)
                | (WINDOW_WRITE.isSetIn(rights) ? REMOTE_WRITE.bit() : 0);
    }

    private static void readBuffers(Ring ring, Ring extended, int at, BufferList into) {
        int count = (int) ring.get(at, BUFFER_COUNT);
        if (count > 0) {
            Sge.read(ring, at + BODY, into);
        }
        if (count > 1) {
            Sge.read(ring, at + BODY + Sge.BYTES, into);
            int start = (int) ring.get(at, EXTENDED_START);
            for (int entry = 0; entry < count - INNER_BUFFERS; entry++) {
                Sge.read(extended, extended.at(start + entry), into);
            }
        }
    }
}

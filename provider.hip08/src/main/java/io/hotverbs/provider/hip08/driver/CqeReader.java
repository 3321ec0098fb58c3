package io.hotverbs.provider.hip08.driver;

import io.hotverbs.provider.hip08.abi.Cqe;
import io.hotverbs.provider.hip08.abi.Ring;
import io.hotverbs.provider.hip08.abi.SendWqe;
import io.hotverbs.verbs.CompletionOpcode;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Opcode;

/** Says in verbs what a CQE says. What it does not tell is 0. A success with an unknown opcode is a {@code GENERAL_ERR}. */
final class CqeReader {

    private CqeReader() {}

    /** Fills in all but the id. */
    static void read(Ring ring, int at, boolean hasWindows, CompletionEntry entry) {
        long first = ring.word(at, Cqe.OPCODE);
        long second = ring.word(at, Cqe.QUEUE_PAIR);
        entry.status = Cqe.statusOf(Cqe.STATUS.unpack(first));
        entry.queuePairNumber = (int) Cqe.QUEUE_PAIR.unpack(second);
        entry.vendorError = (int) Cqe.SUB_STATUS.unpack(second);
        entry.sourceQueuePair = 0;
        entry.length = ring.get(at, Cqe.BYTE_COUNT);
        boolean isKnown =
                Cqe.IS_RECEIVE.isSetIn(first) ? readReceive(first, entry) : readSend(first, hasWindows, entry);
        if (!isKnown && entry.status == CompletionStatus.SUCCESS) {
            entry.status = CompletionStatus.GENERAL_ERR;
        }
    }

    /** Returns whether it knows the opcode. */
    private static boolean readSend(long first, boolean hasWindows, CompletionEntry entry) {
        Opcode named = SendWqe.opcodeOf(Cqe.OPCODE.unpack(first));
        Opcode opcode = named == null || (named.changesKey() && !hasWindows) ? Opcode.SEND : named;
        entry.opcode = opcode.completion();
        entry.flags = switch (opcode) {
            case SEND_WITH_IMMEDIATE, WRITE_WITH_IMMEDIATE -> CompletionEntry.WITH_IMMEDIATE;
            case LOCAL_INVALIDATE -> CompletionEntry.WITH_INVALIDATE;
            default -> 0;
        };
        entry.immediate = 0;
        entry.length = opcode.fetches() ? entry.length : 0;
        return opcode == named;
    }

    private static boolean readReceive(long first, CompletionEntry entry) {
        int opcode = (int) Cqe.OPCODE.unpack(first);
        entry.opcode = opcode == Cqe.GOT_WRITE_WITH_IMMEDIATE
                ? CompletionOpcode.RECEIVE_WRITE_WITH_IMMEDIATE
                : CompletionOpcode.RECEIVE;
        entry.flags = switch (opcode) {
            case Cqe.GOT_WRITE_WITH_IMMEDIATE, Cqe.GOT_SEND_WITH_IMMEDIATE -> CompletionEntry.WITH_IMMEDIATE;
            case Cqe.GOT_SEND_WITH_INVALIDATE -> CompletionEntry.WITH_INVALIDATE;
            default -> 0;
        };
        entry.immediate = entry.flags == 0 ? 0 : (int) Cqe.IMMEDIATE.unpack(first);
        return opcode == Cqe.GOT_SEND || entry.flags != 0;
    }
}

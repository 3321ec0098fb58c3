package io.hotverbs.conformance.rules;

import static io.hotverbs.verbs.QueuePairAttribute.ACCESS_FLAGS;
import static io.hotverbs.verbs.QueuePairAttribute.AV;
import static io.hotverbs.verbs.QueuePairAttribute.CUR_STATE;
import static io.hotverbs.verbs.QueuePairAttribute.DEST_QPN;
import static io.hotverbs.verbs.QueuePairAttribute.MAX_DEST_RD_ATOMIC;
import static io.hotverbs.verbs.QueuePairAttribute.MAX_QP_RD_ATOMIC;
import static io.hotverbs.verbs.QueuePairAttribute.MIN_RNR_TIMER;
import static io.hotverbs.verbs.QueuePairAttribute.PATH_MTU;
import static io.hotverbs.verbs.QueuePairAttribute.PKEY_INDEX;
import static io.hotverbs.verbs.QueuePairAttribute.PORT;
import static io.hotverbs.verbs.QueuePairAttribute.QKEY;
import static io.hotverbs.verbs.QueuePairAttribute.RETRY_CNT;
import static io.hotverbs.verbs.QueuePairAttribute.RNR_RETRY;
import static io.hotverbs.verbs.QueuePairAttribute.RQ_PSN;
import static io.hotverbs.verbs.QueuePairAttribute.SQ_PSN;
import static io.hotverbs.verbs.QueuePairAttribute.TIMEOUT;
import static io.hotverbs.verbs.QueuePairState.ERROR;
import static io.hotverbs.verbs.QueuePairState.INIT;
import static io.hotverbs.verbs.QueuePairState.RESET;
import static io.hotverbs.verbs.QueuePairState.RTR;
import static io.hotverbs.verbs.QueuePairState.RTS;
import static io.hotverbs.verbs.QueuePairState.SQD;
import static io.hotverbs.verbs.QueuePairState.SQE;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.QueuePairType.UC;
import static io.hotverbs.verbs.QueuePairType.UD;

import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import java.util.List;

/** One move of the state machine, with the attributes that it needs and those that it allows, besides the state. */
record Transition(QueuePairType type, QueuePairState from, QueuePairState to) {
    /** Every attribute but the state. */
    static final List<QueuePairAttribute<?>> ATTRIBUTES = List.of(
            CUR_STATE,
            ACCESS_FLAGS,
            PKEY_INDEX,
            PORT,
            QKEY,
            AV,
            PATH_MTU,
            DEST_QPN,
            RQ_PSN,
            SQ_PSN,
            MAX_DEST_RD_ATOMIC,
            MAX_QP_RD_ATOMIC,
            MIN_RNR_TIMER,
            TIMEOUT,
            RETRY_CNT,
            RNR_RETRY);

    /** Returns the moves that lead from RESET to RTS. */
    static List<Transition> ladder(QueuePairType type) {
        return List.of(
                new Transition(type, RESET, INIT), new Transition(type, INIT, RTR), new Transition(type, RTR, RTS));
    }

    boolean isLegal() {
        return switch (to) {
            case RESET -> true;
            case INIT -> from == RESET || from == INIT;
            case RTR -> from == INIT;
            case RTS -> from == RTR || from == RTS || from == SQD || from == SQE;
            case SQD -> from == RTS || from == SQD;
            case SQE -> false;
            case ERROR -> from != RESET;
        };
    }

    List<QueuePairAttribute<?>> required() {
        if (from == RESET && to == INIT) {
            return List.of(PKEY_INDEX, PORT, type == UD ? QKEY : ACCESS_FLAGS);
        }
        if (from == INIT && to == RTR) {
            return switch (type) {
                case RC -> List.of(AV, PATH_MTU, DEST_QPN, RQ_PSN, MAX_DEST_RD_ATOMIC, MIN_RNR_TIMER);
                case UC -> List.of(AV, PATH_MTU, DEST_QPN, RQ_PSN);
                case UD -> List.of();
            };
        }
        if (from == RTR && to == RTS) {
            return type == RC ? List.of(SQ_PSN, TIMEOUT, RETRY_CNT, RNR_RETRY, MAX_QP_RD_ATOMIC) : List.of(SQ_PSN);
        }
        return List.of();
    }

    /** Returns what a move to INIT, RTR or RTS may add. */
    List<QueuePairAttribute<?>> optional() {
        QueuePairAttribute<?> guard = type == UD ? QKEY : ACCESS_FLAGS;
        return switch (to) {
            case INIT -> from == INIT ? List.of(PKEY_INDEX, PORT, guard) : List.of();
            case RTR -> List.of(PKEY_INDEX, guard);
            case RTS -> type == RC ? List.of(CUR_STATE, guard, MIN_RNR_TIMER) : List.of(CUR_STATE, guard);
            default -> List.of();
        };
    }

    @Override
    public String toString() {
        return type + " from " + from + " to " + to;
    }
}

package io.hotverbs.conformance.rules;

import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static io.hotverbs.verbs.Capability.SEND_QUEUE_DRAIN;
import static io.hotverbs.verbs.CompletionStatus.LOC_PROT_ERR;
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
import static io.hotverbs.verbs.QueuePairAttributes.moveTo;
import static io.hotverbs.verbs.QueuePairState.RTS;
import static io.hotverbs.verbs.QueuePairState.SQD;
import static io.hotverbs.verbs.QueuePairState.SQE;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.QueuePairType.UD;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.conformance.rig.Buffer;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.Endpoint;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Takes queue pairs through the state machine one move at a time, with valid attributes that lead to one peer. */
final class StateWalker {
    private final Rig rig;
    private final QueuePairAttributes values;

    /** Leads to a pair that stays in RESET. */
    StateWalker(Rig rig) {
        this(rig, rig.end(RC));
    }

    StateWalker(Rig rig, End peer) {
        this.rig = rig;
        Endpoint endpoint = peer.pair.endpoint();
        values = QueuePairAttributes.NONE
                .with(ACCESS_FLAGS, Set.of(REMOTE_READ, REMOTE_WRITE))
                .with(PKEY_INDEX, 0)
                .with(PORT, 1)
                .with(QKEY, Rig.QUEUE_KEY)
                .with(AV, endpoint.gid())
                .with(PATH_MTU, endpoint.mtu())
                .with(DEST_QPN, endpoint.queuePairNumber())
                .with(RQ_PSN, endpoint.firstPsn())
                .with(SQ_PSN, 0x12_3456)
                .with(MAX_DEST_RD_ATOMIC, 1)
                .with(MAX_QP_RD_ATOMIC, 1)
                .with(MIN_RNR_TIMER, 12)
                .with(TIMEOUT, 14)
                .with(RETRY_CNT, 6)
                .with(RNR_RETRY, 5);
    }

    /** Returns the states that a pair of this type can be in on the device. */
    List<QueuePairState> states(QueuePairType type) {
        boolean drains = rig.device.supports(SEND_QUEUE_DRAIN);
        return Stream.of(QueuePairState.values())
                .filter(state -> (state != SQD || drains) && (state != SQE || type != RC))
                .toList();
    }

    /** Returns the move's state, the attributes that it needs, and {@code more}. */
    QueuePairAttributes attributes(Transition move, QueuePairAttribute<?>... more) {
        QueuePairAttributes chosen = values.with(moveTo(move.to())).with(CUR_STATE, move.from());
        for (QueuePairAttribute<?> attribute : Transition.ATTRIBUTES) {
            if (!move.required().contains(attribute) && !List.of(more).contains(attribute)) {
                chosen = chosen.without(attribute);
            }
        }
        return chosen;
    }

    void make(End end, Transition move) {
        end.pair.modify(attributes(move));
    }

    End endIn(QueuePairType type, QueuePairState state) {
        End end = rig.end(type);
        walk(end, type, state);
        return end;
    }

    /** Takes an end from RESET to {@code state}. */
    void walk(End end, QueuePairType type, QueuePairState state) {
        for (Transition move : Transition.ladder(type)) {
            if (move.from() == state) {
                return;
            }
            make(end, move);
        }
        if (state == SQE) {
            failSend(end, type);
        } else if (state != RTS) {
            end.pair.modify(moveTo(state));
        }
    }

    private void failSend(End end, QueuePairType type) {
        if (type == UD) {
            end.sendTo(1, Buffer.BYTES, 1, rig.destination(end.number));
        } else {
            end.send(1, Buffer.BYTES, 1, SIGNALED);
        }
        end.completes(1, LOC_PROT_ERR);
        end.awaitState(SQE);
    }
}

package io.hotverbs.provider.ibverbs;

import io.hotverbs.hardware.ffi.Constant;
import io.hotverbs.hardware.ffi.Field;
import io.hotverbs.hardware.ffi.QpAttr;
import io.hotverbs.hardware.port.PortPath;
import io.hotverbs.provider.ibverbs.abi.Ibverbs;
import io.hotverbs.provider.ibverbs.abi.QpMask;
import io.hotverbs.provider.ibverbs.abi.Queues;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One {@code ibv_modify_qp}. {@code CUR_STATE} is left out: the core has checked it, and not every card takes it. */
final class Modify {
    private record Plain(QueuePairAttribute<Integer> attribute, Field field, Constant bit) {}

    private static final List<Plain> PLAIN = List.of(
            new Plain(QueuePairAttribute.PKEY_INDEX, QpAttr.PKEY_INDEX, QpMask.PKEY_INDEX),
            new Plain(QueuePairAttribute.QKEY, QpAttr.QKEY, QpMask.QKEY),
            new Plain(QueuePairAttribute.DEST_QPN, QpAttr.DEST_QPN, QpMask.DEST_QPN),
            new Plain(QueuePairAttribute.MAX_DEST_RD_ATOMIC, QpAttr.MAX_DEST_RD_ATOMIC, QpMask.MAX_DEST_RD_ATOMIC),
            new Plain(QueuePairAttribute.MAX_QP_RD_ATOMIC, QpAttr.MAX_RD_ATOMIC, QpMask.MAX_QP_RD_ATOMIC),
            new Plain(QueuePairAttribute.MIN_RNR_TIMER, QpAttr.MIN_RNR_TIMER, QpMask.MIN_RNR_TIMER),
            new Plain(QueuePairAttribute.TIMEOUT, QpAttr.TIMEOUT, QpMask.TIMEOUT),
            new Plain(QueuePairAttribute.RETRY_CNT, QpAttr.RETRY_CNT, QpMask.RETRY_CNT),
            new Plain(QueuePairAttribute.RNR_RETRY, QpAttr.RNR_RETRY, QpMask.RNR_RETRY));

    private static final int LOW_24 = 0xff_ffff;

    private final long attributes;
    private int mask;

    private Modify(long attributes) {
        this.attributes = attributes;
    }

    /** {@code path} is used if the changes have an address vector. */
    static void run(
            OpenCard card, long pair, QueuePairState state, QueuePairAttributes changes, @Nullable PortPath path) {
        PortPath newPath = changes.find(QueuePairAttribute.AV).isPresent() ? path : null;
        try (Arena arena = Arena.ofConfined()) {
            var move = new Modify(QpAttr.STRUCT.allocate(arena));
            move.set(QpMask.STATE, QpAttr.STATE, state.code());
            move.setAll(changes, card.port.number());
            if (state == QueuePairState.SQD && Queues.QP_STATE.get(pair) != state.code()) {
                move.set(QpMask.EN_SQD_ASYNC_NOTIFY, QpAttr.NOTIFY_WHEN_DRAINED, 1);
            }
            if (newPath != null) {
                move.mask |= QpMask.AV.value();
                newPath.writeTo(QpAttr.AH_ATTR.addressIn(move.attributes));
            }
            Ibverbs.MODIFY_QP.run(pair, move.attributes, move.mask);
        } catch (VerbsException refusal) {
            var named = new VerbsException(
                    refusal.errno(),
                    refusal.reason() + ", in the move to " + state + " with "
                            + changes.without(QueuePairAttribute.STATE),
                    refusal);
            throw newPath == null ? named : newPath.explain(named);
        }
    }

    private void setAll(QueuePairAttributes changes, int port) {
        PLAIN.forEach(
                plain -> changes.find(plain.attribute()).ifPresent(value -> set(plain.bit(), plain.field(), value)));
        changes.find(QueuePairAttribute.RQ_PSN).ifPresent(psn -> set(QpMask.RQ_PSN, QpAttr.RQ_PSN, psn & LOW_24));
        changes.find(QueuePairAttribute.SQ_PSN).ifPresent(psn -> set(QpMask.SQ_PSN, QpAttr.SQ_PSN, psn & LOW_24));
        changes.find(QueuePairAttribute.PORT).ifPresent(_ -> set(QpMask.PORT, QpAttr.PORT, port));
        changes.find(QueuePairAttribute.PATH_MTU)
                .ifPresent(mtu -> set(QpMask.PATH_MTU, QpAttr.PATH_MTU, QpAttr.codeOf(mtu)));
        changes.find(QueuePairAttribute.ACCESS_FLAGS)
                .ifPresent(rights -> set(QpMask.ACCESS_FLAGS, QpAttr.ACCESS_FLAGS, Access.mask(rights)));
    }

    private void set(Constant bit, Field field, int value) {
        mask |= bit.value();
        field.set(attributes, value);
    }
}

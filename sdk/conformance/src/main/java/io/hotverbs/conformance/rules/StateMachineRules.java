package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expectEqual;
import static io.hotverbs.conformance.rig.Expect.expectRefusal;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Capability.SEND_QUEUE_DRAIN;
import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.QueuePairAttribute.ACCESS_FLAGS;
import static io.hotverbs.verbs.QueuePairAttribute.MAX_DEST_RD_ATOMIC;
import static io.hotverbs.verbs.QueuePairAttribute.MAX_QP_RD_ATOMIC;
import static io.hotverbs.verbs.QueuePairAttribute.MIN_RNR_TIMER;
import static io.hotverbs.verbs.QueuePairAttribute.PKEY_INDEX;
import static io.hotverbs.verbs.QueuePairAttribute.PORT;
import static io.hotverbs.verbs.QueuePairAttribute.QKEY;
import static io.hotverbs.verbs.QueuePairAttribute.RETRY_CNT;
import static io.hotverbs.verbs.QueuePairAttribute.RNR_RETRY;
import static io.hotverbs.verbs.QueuePairAttribute.STATE;
import static io.hotverbs.verbs.QueuePairAttribute.TIMEOUT;
import static io.hotverbs.verbs.QueuePairAttributes.moveTo;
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

import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.NotChecked;
import io.hotverbs.conformance.rig.Operation;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.QueuePairType;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The moves of a queue pair, and the attributes of each. */
final class StateMachineRules {
    private StateMachineRules() {}

    @Rule(number = 50, title = "RESET to INIT takes exactly its attributes")
    static void toInit(Rig rig) {
        expectExactAttributes(rig, RESET, INIT, RC, UC, UD);
    }

    @Rule(number = 51, title = "INIT to RTR on RC needs and allows its attributes")
    static void reliableToRtr(Rig rig) {
        expectExactAttributes(rig, INIT, RTR, RC);
    }

    @Rule(number = 52, title = "INIT to RTR on UC and UD needs and allows its attributes")
    static void unreliableToRtr(Rig rig) {
        expectExactAttributes(rig, INIT, RTR, UC, UD);
    }

    @Rule(number = 53, title = "RTR to RTS on RC needs and allows its attributes")
    static void reliableToRts(Rig rig) {
        expectExactAttributes(rig, RTR, RTS, RC);
    }

    @Rule(number = 54, title = "RTR to RTS on UC and UD needs and allows its attributes")
    static void unreliableToRts(Rig rig) {
        expectExactAttributes(rig, RTR, RTS, UC, UD);
    }

    @Rule(number = 55, title = "Staying in INIT or RTS, or leaving SQD, allows only the optional attributes")
    static void staying(Rig rig) {
        expectExactAttributes(rig, INIT, INIT, RC, UC, UD);
        expectExactAttributes(rig, RTS, RTS, RC, UC, UD);
        if (rig.device.supports(SEND_QUEUE_DRAIN)) {
            expectExactAttributes(rig, SQD, RTS, RC, UC, UD);
        }
    }

    private static void expectExactAttributes(Rig rig, QueuePairState from, QueuePairState to, QueuePairType... types) {
        List<Transition> moves = rig.offered(types).stream()
                .map(type -> new Transition(type, from, to))
                .toList();
        if (moves.isEmpty()) {
            throw new NotChecked(
                    NotChecked.Why.SKIPPED, "the device advertises neither UNRELIABLE_CONNECTED nor DATAGRAMS");
        }
        StateWalker walker = new StateWalker(rig);
        forEach(moves, move -> {
            End end = walker.endIn(move.type(), from);
            QueuePairAttributes least = walker.attributes(move);
            forEach(Transition.ATTRIBUTES, attribute -> {
                if (move.required().contains(attribute)) {
                    expectRefusal(EINVAL, "the move without it", () -> end.pair.modify(least.without(attribute)));
                } else if (move.optional().contains(attribute)) {
                    End other = walker.endIn(move.type(), from);
                    other.pair.modify(walker.attributes(move, attribute));
                    other.expectState(to);
                } else {
                    expectRefusal(
                            EINVAL, "the move with it", () -> end.pair.modify(walker.attributes(move, attribute)));
                }
            });
            end.pair.modify(least);
            end.expectState(to);
        });
    }

    @Rule(number = 56, title = "Of all moves between two states, only the legal ones are made")
    static void everyMove(Rig rig) {
        StateWalker walker = new StateWalker(rig);
        for (QueuePairType type : rig.offered(RC, UC, UD)) {
            End end = rig.end(type);
            List<QueuePairState> states = walker.states(type);
            List<QueuePairState> targets =
                    Stream.concat(states.stream(), Stream.of(SQE)).distinct().toList();
            forEach(
                    states.stream()
                            .flatMap(from -> targets.stream().map(to -> new Transition(type, from, to)))
                            .toList(),
                    move -> {
                        walker.walk(end, type, move.from());
                        if (move.isLegal()) {
                            walker.make(end, move);
                        } else {
                            expectIllegal(walker, end, move);
                        }
                        end.expectState(move.isLegal() ? move.to() : move.from());
                        end.pair.modify(moveTo(RESET));
                    });
        }
    }

    private static void expectIllegal(StateWalker walker, End end, Transition move) {
        expectRefusal(EINVAL, "the bare move", () -> walker.make(end, move));
        Transition.ladder(move.type()).stream()
                .filter(usual -> usual.to() == move.to())
                .forEach(usual -> expectRefusal(
                        EINVAL, "the move with the attributes of " + usual, () -> walker.make(end, usual)));
    }

    @Rule(number = 57, title = "A move that lacks an attribute, or has one too many, gives EINVAL")
    static void wrongMask(Rig rig) {
        StateWalker walker = new StateWalker(rig);
        End end = rig.end(RC);
        forEach(Transition.ladder(RC), move -> {
            expectRefusal(EINVAL, "the state alone", () -> end.pair.modify(moveTo(move.to())));
            expectRefusal(
                    EINVAL,
                    "all but the state",
                    () -> end.pair.modify(walker.attributes(move).without(STATE)));
            expectRefusal(EINVAL, "adding a queue key", () -> end.pair.modify(walker.attributes(move, QKEY)));
            walker.make(end, move);
        });
        forEach(
                List.of(ERROR, RESET),
                state -> expectRefusal(
                        EINVAL,
                        "adding a timeout",
                        () -> end.pair.modify(moveTo(state).with(TIMEOUT, 14))));
    }

    @Rule(number = 58, title = "A refused move changes nothing")
    static void refusalIsAtomic(Rig rig) {
        StateWalker walker = new StateWalker(rig);
        End end = rig.end(RC);
        List<QueuePairAttributes> faults = List.of(only(PORT, 0), only(MIN_RNR_TIMER, 32), only(RNR_RETRY, 8));
        for (int step = 0; step < faults.size(); step++) {
            Transition move = Transition.ladder(RC).get(step);
            QueuePairAttributes before = end.pair.query();
            QueuePairAttributes valid = walker.attributes(move).with(ACCESS_FLAGS, Set.of(REMOTE_READ));
            forEach(List.of(faults.get(step), only(QKEY, 1)), fault -> {
                expectRefusal(EINVAL, move.toString(), () -> end.pair.modify(valid.with(fault)));
                expectEqual("what a query gives", end.pair.query(), before);
            });
            walker.make(end, move);
        }
    }

    @Rule(number = 59, title = "An attribute that is out of range gives EINVAL")
    static void ranges(Rig rig) {
        int reads = rig.limit(Limit.READS_IN_FLIGHT);
        int ports = rig.limit(Limit.PORTS);
        expectLargest(rig, PORT, ports);
        expectLargest(rig, PKEY_INDEX, rig.device.queryPort(1).partitionKeys() - 1);
        expectLargest(rig, RETRY_CNT, 7);
        expectLargest(rig, RNR_RETRY, 7);
        expectLargest(rig, MIN_RNR_TIMER, 31);
        expectLargest(rig, MAX_DEST_RD_ATOMIC, reads);
        expectLargest(rig, MAX_QP_RD_ATOMIC, reads);
    }

    private static void expectLargest(Rig rig, QueuePairAttribute<Integer> attribute, int largest) {
        StateWalker walker = new StateWalker(rig);
        Transition move = Transition.ladder(RC).stream()
                .filter(step -> step.required().contains(attribute))
                .findFirst()
                .orElseThrow();
        QueuePair pair = walker.endIn(RC, move.from()).pair;
        for (int wrong : List.of(-1, largest + 1)) {
            expectRefusal(
                    EINVAL,
                    attribute + " of " + wrong,
                    () -> pair.modify(walker.attributes(move).with(attribute, wrong)));
        }
        pair.modify(walker.attributes(move).with(attribute, largest));
    }

    @Rule(number = 60, title = "A query gives the state and what has been set")
    static void query(Rig rig) {
        StateWalker walker = new StateWalker(rig);
        forEach(rig.offered(RC, UC, UD), type -> {
            End end = rig.end(type);
            QueuePairAttributes set = moveTo(RESET);
            for (Transition move : Transition.ladder(type)) {
                expectEqual("what a query gives", end.pair.query(), set);
                walker.make(end, move);
                set = set.with(walker.attributes(move));
            }
            expectEqual("what a query gives", end.pair.query(), set);

            QueuePairAttributes change = type == UD
                    ? only(QueuePairAttribute.QKEY, Rig.QUEUE_KEY + 1)
                    : QueuePairAttributes.NONE.with(QueuePairAttribute.ACCESS_FLAGS, Set.of(Access.REMOTE_READ));
            end.pair.modify(change);
            expectEqual("what a query gives after a change in RTS", end.pair.query(), set.with(change));
        });

        ConnectedEnds connection = rig.connect();
        connection.far().pair.modify(QueuePairAttributes.NONE.with(QueuePairAttribute.ACCESS_FLAGS, Set.of()));
        connection.access(Operation.WRITE, connection.far().buffer.remote, 0, CompletionStatus.REM_INV_REQ_ERR);
    }

    private static QueuePairAttributes only(QueuePairAttribute<Integer> attribute, int value) {
        return QueuePairAttributes.NONE.with(attribute, value);
    }
}

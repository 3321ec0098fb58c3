package io.hotverbs.conformance.rules;

import static io.hotverbs.conformance.rig.Expect.expectAtLeast;
import static io.hotverbs.conformance.rig.Expect.expectPosted;
import static io.hotverbs.conformance.rig.Expect.forEach;
import static io.hotverbs.verbs.CompletionOpcode.RECEIVE;
import static io.hotverbs.verbs.CompletionOpcode.SEND;
import static io.hotverbs.verbs.CompletionOpcode.WRITE;
import static io.hotverbs.verbs.CompletionStatus.RETRY_EXC_ERR;
import static io.hotverbs.verbs.CompletionStatus.RNR_RETRY_EXC_ERR;
import static io.hotverbs.verbs.Counter.PACKETS_RESENT;
import static io.hotverbs.verbs.Counter.PACKETS_SENT;
import static io.hotverbs.verbs.Counter.RNR_NAKS_RECEIVED;
import static io.hotverbs.verbs.QueuePairAttribute.MIN_RNR_TIMER;
import static io.hotverbs.verbs.QueuePairAttribute.RETRY_CNT;
import static io.hotverbs.verbs.QueuePairAttribute.RNR_RETRY;
import static io.hotverbs.verbs.QueuePairAttribute.TIMEOUT;
import static io.hotverbs.verbs.QueuePairState.ERROR;
import static io.hotverbs.verbs.QueuePairState.INIT;
import static io.hotverbs.verbs.QueuePairState.RESET;
import static io.hotverbs.verbs.QueuePairState.RTS;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.SendFlags.SIGNALED;

import io.hotverbs.conformance.rig.ConnectedEnds;
import io.hotverbs.conformance.rig.End;
import io.hotverbs.conformance.rig.Operation;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.QueuePairAttributes;
import java.util.List;

/** Waiting for a receiver, and for an answer. Times are checked from below only, since any machine can be slow. */
final class RetryRules {
    private static final long TIMEOUT_UNIT_NS = 4096;

    /** A timeout of 4.3 s, so that a slow machine adds no attempt to those that are counted. */
    private static final QueuePairAttributes PATIENT = QueuePairAttributes.NONE.with(TIMEOUT, 20);

    private record RnrWait(int code, long micros) {}

    private RetryRules() {}

    @Rule(number = 94, title = "A message that finds no receive is retried RNR_RETRY times, and then fails")
    static void rnrRetries(Rig rig) {
        forEach(
                List.of(0, 1, 6),
                retries -> forEach(List.of(SEND, WRITE), opcode -> {
                    ConnectedEnds connection = rig.connect(PATIENT.with(RNR_RETRY, retries));
                    End near = connection.near();
                    if (opcode == SEND) {
                        near.send(1);
                    } else {
                        expectPosted(near.pair.writeWithImmediate(
                                1, near.region, 0, 8, connection.far().buffer.remote, 0, 0, SIGNALED));
                    }
                    near.completes(1, RNR_RETRY_EXC_ERR);
                    near.expectCount("the number of attempts", RNR_NAKS_RECEIVED, retries + 1L);
                }));
    }

    @Rule(number = 95, title = "With RNR_RETRY 7 a message waits for its receive without limit")
    static void endlessRnr(Rig rig) {
        ConnectedEnds connection = rig.connect(PATIENT.with(RNR_RETRY, 7));
        End near = connection.near();
        near.send(1);
        near.awaitCount(RNR_NAKS_RECEIVED, 20);
        near.expectNoCompletion();
        connection.far().receive(2);
        near.succeeds(1, SEND);
        connection.far().succeeds(2, RECEIVE);
    }

    @Rule(number = 96, title = "A retry waits at least as long as the responder's MIN_RNR_TIMER says")
    static void rnrTimer(Rig rig) {
        forEach(
                List.of(new RnrWait(1, 10), new RnrWait(12, 640), new RnrWait(31, 491_520), new RnrWait(0, 655_360)),
                wait -> {
                    End near = rig.end(RC);
                    End far = rig.end(RC);
                    near.pair.connect(
                            far.pair.endpoint(), PATIENT.with(RNR_RETRY, 1).with(MIN_RNR_TIMER, 1));
                    far.pair.connect(near.pair.endpoint(), PATIENT.with(MIN_RNR_TIMER, wait.code()));
                    expectAtLeast("the wait in ns", nanosToFail(near, RNR_RETRY_EXC_ERR), wait.micros() * 1000);
                });
    }

    @Rule(number = 97, title = "An unanswered request is resent RETRY_CNT times, a timeout apart, and then fails")
    static void retransmission(Rig rig) {
        int timeout = 13;
        forEach(List.of(0, 3), retries -> {
            End near = rig.unanswered(timeout, retries);
            expectAtLeast(
                    "the wait in ns", nanosToFail(near, RETRY_EXC_ERR), (retries + 1) * (TIMEOUT_UNIT_NS << timeout));
            near.expectCount("the number of packets sent again", PACKETS_RESENT, retries.longValue());
        });
    }

    @Rule(number = 98, title = "With TIMEOUT 0 nothing is resent, and nothing times out")
    static void noTimer(Rig rig) {
        End near = rig.unanswered(0, 1);
        near.send(1);
        rig.outlastTimeouts();
        near.expectNoCompletion();
        near.expectState(RTS);
        near.expectCount("the number of packets sent", PACKETS_SENT, 1);
    }

    @Rule(number = 99, title = "A peer that is in RESET, INIT or ERROR, or gone, gives RETRY_EXC_ERR")
    static void absentPeer(Rig rig) {
        QueuePairAttributes hasty = QueuePairAttributes.NONE.with(TIMEOUT, 10).with(RETRY_CNT, 1);
        forEach(List.of(RESET, INIT, ERROR), state -> {
            End near = rig.end(RC);
            End far = rig.end(RC);
            near.pair.connect(far.pair.endpoint(), hasty);
            new StateWalker(rig, near).walk(far, RC, state);
            new ConnectedEnds(near, far).access(Operation.WRITE, far.buffer.remote, 0, RETRY_EXC_ERR);
            far.buffer.verify();
        });
        ConnectedEnds orphaned = rig.connect(hasty);
        orphaned.far().pair.close();
        orphaned.access(Operation.WRITE, orphaned.far().buffer.remote, 0, RETRY_EXC_ERR);
    }

    private static long nanosToFail(End near, CompletionStatus status) {
        long startNs = System.nanoTime();
        near.send(1);
        near.completes(1, status);
        return System.nanoTime() - startNs;
    }
}

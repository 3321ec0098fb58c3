package io.hotverbs.traffic.soak;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hotverbs.traffic.SoakPlan;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import java.lang.foreign.Arena;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A flow whose responder is in this process. It uses every opcode, and looks at the responder's memory directly. */
final class LocalFlow extends Flow {

    private static final Logger LOG = LoggerFactory.getLogger(LocalFlow.class);
    private static final Opcode[] OPCODES = Opcode.values();
    private static final int MAX_WINDOW = 8;

    private final MemoryRegion counterRegion;

    private LocalFlow(SoakEnd from, QueuePair requester, SoakEnd to, QueuePair responder) {
        super(from, requester, to, responder, LOCAL_WRITE, REMOTE_WRITE);
        counterRegion = to.domain.register(Arena.ofAuto().allocate(JAVA_LONG), LOCAL_WRITE, REMOTE_ATOMIC);
    }

    /** Connects the plan's queue pairs between two contexts, with a flow in each direction. */
    static VerifiedTraffic between(Context one, Context other, SoakPlan plan) {
        // Each connection has two flows, each flow a slot at both ends, and half of one in a shared receive queue.
        int window = SoakEnd.windowFor(MAX_WINDOW, plan.sharedReceives() ? 5 : 4, plan.queuePairs(), plan.size());
        var shape = new SoakEnd.Shape(plan.queuePairs(), window, plan.size(), plan.sharedReceives(), plan.seed());
        var tally = new Tally();
        var left = new SoakEnd(one, shape, plan.seed(), tally);
        var right = new SoakEnd(other, shape, ~plan.seed(), tally);
        var overrides = QueuePairAttributes.NONE.with(QueuePairAttribute.TIMEOUT, timeoutCodeFor(plan));
        for (int i = 0; i < plan.queuePairs(); i++) {
            QueuePair leftPair = left.createQueuePair();
            QueuePair rightPair = right.createQueuePair();
            leftPair.connect(rightPair.endpoint(), overrides);
            rightPair.connect(leftPair.endpoint(), overrides);
            var rightward = new LocalFlow(left, leftPair, right, rightPair);
            var leftward = new LocalFlow(right, rightPair, left, leftPair);
            left.route(leftPair, rightward, leftward);
            right.route(rightPair, leftward, rightward);
        }
        return new VerifiedTraffic(Duration.ofSeconds(10).plus(plan.delay().multipliedBy(20)), left, right);
    }

    /** The usual 67 ms, or more where the delay, or a turn for each queue pair, would not fit in that. */
    private static int timeoutCodeFor(SoakPlan plan) {
        long neededNs = 4 * plan.delay().toNanos() + 200_000L * plan.queuePairs();
        return Math.max(14, Long.SIZE - Long.numberOfLeadingZeros(neededNs / 4096));
    }

    @Override
    Message draw(long number) {
        Opcode opcode = OPCODES[random.nextInt(OPCODES.length)];
        if (opcode == Opcode.SEND_WITH_INVALIDATE && !to.hasKeysToInvalidate()) {
            opcode = Opcode.SEND;
        }
        if (opcode.isAtomic() && to.hasAtomics) {
            return new Message(number, opcode, 0, Long.BYTES, counterRegion.remote(), 0, null);
        }
        long start = random.nextInt(SoakEnd.PATTERN_STARTS);
        if (opcode.isAtomic() || opcode == Opcode.READ) {
            return new Message(number, Opcode.READ, start, drawLength(), to.pattern.remote(), start, null);
        }
        MemoryRegion spare = opcode == Opcode.SEND_WITH_INVALIDATE ? to.registerSpare() : null;
        return new Message(number, opcode, start, drawLength(), inbox.remote(), offsetOf(number) + HEADER, spare);
    }

    @Override
    boolean mayEndAt(long number) {
        return true;
    }

    @Override
    boolean sendsHeaders() {
        return true;
    }

    @Override
    @Nullable
    Message finish(long number) {
        Message message = super.finish(number);
        if (message != null && message.opcode() == Opcode.WRITE) {
            check(holdsPayload(slotIn(inbox, number), message));
        }
        return message;
    }

    @Override
    void onFailure(Completion completion) {
        if (!hasFailed()) {
            LOG.warn("{}", completion.explain());
        }
        super.onFailure(completion);
    }

    @Override
    long countMissing() {
        long missing = super.countMissing();
        if (missing == 0) {
            checkCounter(counterRegion.memory().get(JAVA_LONG, 0), counter);
        }
        return missing;
    }
}

package io.hotverbs.conformance.rig;

import static io.hotverbs.verbs.Capability.ATOMICS;
import static io.hotverbs.verbs.Capability.DATAGRAMS;
import static io.hotverbs.verbs.Capability.UNRELIABLE_CONNECTED;
import static io.hotverbs.verbs.QueuePairType.RC;
import static io.hotverbs.verbs.QueuePairType.UC;
import static io.hotverbs.verbs.QueuePairType.UD;

import io.hotverbs.conformance.swap.Interleaver;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.QueuePairType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one check works with: a context of its own, and ways to fill it. Closing it leaves nothing behind. */
public final class Rig implements AutoCloseable {
    public static final int QUEUE_KEY = 0x1234;
    public static final int DEPTH = 16;

    public final Device device;
    public final Context context;
    public final ProtectionDomain domain;

    final boolean hasPairCounters;

    private final @Nullable Interleaver interleaver;
    private final Spare.@Nullable Source operator;
    private final boolean hasAtomics;

    public Rig(Device subject, @Nullable Runnable swap, Spare.@Nullable Source operator) {
        this.operator = operator;
        interleaver = swap == null ? null : new Interleaver(swap);
        device = interleaver == null ? subject : interleaver.wrap(subject);
        hasAtomics = device.supports(ATOMICS);
        hasPairCounters = device.supports(Capability.PAIR_COUNTERS);
        context = device.open();
        try {
            domain = context.createProtectionDomain();
        } catch (RuntimeException failure) {
            context.close();
            throw failure;
        }
    }

    public int limit(Limit limit) {
        return Math.clamp(device.limit(limit), 0, Integer.MAX_VALUE - 1);
    }

    /** Returns those of the operations that the device offers. */
    public List<Operation> offered(Operation... operations) {
        return Stream.of(operations)
                .filter(operation -> hasAtomics || !operation.isAtomic())
                .toList();
    }

    public List<Operation> remoteOperations() {
        return offered(Operation.WRITE, Operation.READ, Operation.FETCH_AND_ADD, Operation.COMPARE_AND_SWAP);
    }

    public List<Operation> readsAndAtomics() {
        return offered(Operation.READ, Operation.FETCH_AND_ADD, Operation.COMPARE_AND_SWAP);
    }

    /** Returns those of the types that the device offers. */
    public List<QueuePairType> offered(QueuePairType... types) {
        return Stream.of(types)
                .filter(type -> type == RC || device.supports(type == UC ? UNRELIABLE_CONNECTED : DATAGRAMS))
                .toList();
    }

    /** Returns the rights that the device's operations need, but for those named. */
    public Access[] rightsExcept(Access... withheld) {
        return offered(Operation.values()).stream()
                .map(Operation::right)
                .distinct()
                .filter(right -> !List.of(withheld).contains(right))
                .toArray(Access[]::new);
    }

    public Buffer buffer() {
        return new Buffer(domain, rightsExcept());
    }

    /** Returns a buffer that allows everything, in a domain of its own. */
    public Buffer foreignBuffer() {
        return new Buffer(context.createProtectionDomain(), rightsExcept());
    }

    public CompletionQueue completionQueue() {
        return context.createCompletionQueue(4 * DEPTH);
    }

    /** Returns an end in RESET. */
    public End end(QueuePairType type) {
        return end(type, UnaryOperator.identity());
    }

    public End end(QueuePairType type, UnaryOperator<QueuePairSpec> choices) {
        return end(type, completionQueue(), choices);
    }

    /** Returns an RC end in RESET that reports to the given queue. */
    public End end(CompletionQueue completions) {
        return end(RC, completions, UnaryOperator.identity());
    }

    public End end(QueuePairType type, CompletionQueue completions, UnaryOperator<QueuePairSpec> choices) {
        return end(domain, choices.apply(sized(QueuePairSpec.of(type, completions, completions))), completions);
    }

    /** Returns a new RC connection whose far end is in another domain than the rig's. */
    public ConnectedEnds connectInto(ProtectionDomain other) {
        CompletionQueue completions = completionQueue();
        return ConnectedEnds.between(end(RC), end(other, sized(QueuePairSpec.reliable(completions)), completions));
    }

    /** Returns an RC end in RESET whose send queue reports to {@code sends}, and whose receives go to a queue of its own. */
    public End endWithSendsTo(CompletionQueue sends, UnaryOperator<QueuePairSpec> choices) {
        CompletionQueue receives = completionQueue();
        return end(domain, choices.apply(sized(QueuePairSpec.of(RC, sends, receives))), receives);
    }

    private End end(ProtectionDomain owner, QueuePairSpec spec, CompletionQueue completions) {
        return new End(this, owner.createQueuePair(spec), completions, new Buffer(owner, rightsExcept()));
    }

    private static QueuePairSpec sized(QueuePairSpec spec) {
        return spec.sendDepth(DEPTH).receiveDepth(DEPTH);
    }

    /** Returns a new RC connection. A failure ends a connection, so each failure needs one. */
    public ConnectedEnds connect() {
        return connect(QueuePairAttributes.NONE);
    }

    public ConnectedEnds connect(QueuePairAttributes overrides) {
        return ConnectedEnds.between(end(RC), end(RC), overrides);
    }

    public ConnectedEnds connect(QueuePairType type, UnaryOperator<QueuePairSpec> choices) {
        return ConnectedEnds.between(end(type, choices), end(type, choices));
    }

    /** Returns a UD end in RTS. */
    public End datagramEnd() {
        End end = end(UD);
        end.pair.activate(QUEUE_KEY);
        return end;
    }

    public Destination destination(int queuePairNumber) {
        return new Destination(domain.createAddressHandle(1, device.gid()), queuePairNumber, QUEUE_KEY);
    }

    /** Returns an RC end in RTS whose peer stays in RESET. */
    public End unanswered(int timeout, int retries) {
        End near = end(RC);
        near.pair.connect(
                end(RC).pair.endpoint(),
                QueuePairAttributes.NONE
                        .with(QueuePairAttribute.TIMEOUT, timeout)
                        .with(QueuePairAttribute.RETRY_CNT, retries));
        return near;
    }

    /** Returns when a request that starts now has timed out twice, at the timeout that connections have by default. */
    public void outlastTimeouts() {
        End witness = unanswered(14, 1);
        witness.send(1);
        witness.completes(1, CompletionStatus.RETRY_EXC_ERR);
    }

    /** Announces so many objects that a swap before each call would take hours. */
    public void beginBulk() {
        if (interleaver != null) {
            interleaver.thinOut();
        }
    }

    public boolean hasOperator() {
        return operator != null;
    }

    public Spare.Source operator() {
        if (operator == null) {
            throw new NotChecked(
                    NotChecked.Why.NOT_RUN, "it needs an operator to plug in a spare card, and none was given");
        }
        return operator;
    }

    public Spare plugSpare() {
        return operator().plug().get();
    }

    @Override
    public void close() {
        context.close();
    }
}

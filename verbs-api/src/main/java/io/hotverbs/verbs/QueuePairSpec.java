package io.hotverbs.verbs;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Describes a queue pair to create ({@code ibv_qp_init_attr}). Unless set, both queues hold 64 requests of one buffer
 * each, and nothing can be sent inline. A device may grant more than is asked for.
 */
public final class QueuePairSpec {
    private final QueuePairType type;
    private final CompletionQueue sendCompletions;
    private final CompletionQueue receiveCompletions;
    private int sendDepth = 64;
    private int receiveDepth = 64;
    private int sendBuffers = 1;
    private int receiveBuffers = 1;
    private int inlineBytes;
    private boolean signalsAll;
    private @Nullable SharedReceiveQueue sharedReceives;

    private QueuePairSpec(QueuePairType type, CompletionQueue sendCompletions, CompletionQueue receiveCompletions) {
        this.type = requireNonNull(type, "type");
        this.sendCompletions = requireNonNull(sendCompletions, "sendCompletions");
        this.receiveCompletions = requireNonNull(receiveCompletions, "receiveCompletions");
    }

    /** Starts a reliable connected (RC) pair whose two queues report to the same completion queue. */
    public static QueuePairSpec reliable(CompletionQueue completions) {
        return of(QueuePairType.RC, completions, completions);
    }

    /** Starts an unreliable connected (UC) pair whose two queues report to the same completion queue. */
    public static QueuePairSpec unreliable(CompletionQueue completions) {
        return of(QueuePairType.UC, completions, completions);
    }

    /** Starts an unreliable datagram (UD) pair whose two queues report to the same completion queue. */
    public static QueuePairSpec datagram(CompletionQueue completions) {
        return of(QueuePairType.UD, completions, completions);
    }

    /** Starts a pair of any type. */
    public static QueuePairSpec of(
            QueuePairType type, CompletionQueue sendCompletions, CompletionQueue receiveCompletions) {
        return new QueuePairSpec(type, sendCompletions, receiveCompletions);
    }

    /** Makes an RC or UD pair take its receives from a shared queue. Its own receive sizes are then ignored, and reported as 0. */
    public QueuePairSpec sharedReceives(SharedReceiveQueue queue) {
        sharedReceives = queue;
        return this;
    }

    /** Sets how many requests the send queue holds. */
    public QueuePairSpec sendDepth(int requests) {
        sendDepth = requests;
        return this;
    }

    /** Sets how many requests the receive queue holds. */
    public QueuePairSpec receiveDepth(int requests) {
        receiveDepth = requests;
        return this;
    }

    /** Sets how many buffers one request on the send queue may name. */
    public QueuePairSpec sendBuffers(int buffers) {
        sendBuffers = buffers;
        return this;
    }

    /** Sets how many buffers one receive may name. */
    public QueuePairSpec receiveBuffers(int buffers) {
        receiveBuffers = buffers;
        return this;
    }

    /** Sets how many bytes a request may carry with {@link SendFlags#INLINE}. */
    public QueuePairSpec inlineBytes(int bytes) {
        inlineBytes = bytes;
        return this;
    }

    /** Makes every request leave a completion, as if it had {@link SendFlags#SIGNALED} ({@code sq_sig_all}). */
    public QueuePairSpec signalAll() {
        signalsAll = true;
        return this;
    }

    /** Returns the type. */
    public QueuePairType type() {
        return type;
    }

    /** Returns the shared receive queue, if one was set. */
    public Optional<SharedReceiveQueue> sharedReceives() {
        return Optional.ofNullable(sharedReceives);
    }

    /** Returns where the send queue reports. */
    public CompletionQueue sendCompletions() {
        return sendCompletions;
    }

    /** Returns where the receive queue reports. */
    public CompletionQueue receiveCompletions() {
        return receiveCompletions;
    }

    /** Returns the sizes asked for. */
    public QueuePairCapacity capacity() {
        return sharedReceives == null
                ? new QueuePairCapacity(sendDepth, receiveDepth, sendBuffers, receiveBuffers, inlineBytes)
                : new QueuePairCapacity(sendDepth, 0, sendBuffers, 0, inlineBytes);
    }

    /** Returns whether {@link #signalAll} was called. */
    public boolean signalsAll() {
        return signalsAll;
    }
}

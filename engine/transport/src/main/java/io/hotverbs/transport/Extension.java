package io.hotverbs.transport;

import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Packet;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/**
 * What a protocol on top of RC changes about one connection. It sends the requests that it has {@linkplain Marks#tag
 * tagged}, and steers the engine through {@link SendControl} and {@link Responder}. Only its own responses
 * acknowledge such a request.
 */
public interface Extension {

    /** Plain RC. */
    Extension NONE = new Extension() {};

    /** Learns of a new state, after the engine has acted on it. A QP that is closed goes to RESET. */
    default void onState(QueuePairState state) {}

    /** Sees each packet of the peer's, after the engine has acted on it. */
    default void afterPacket(Packet packet) {}

    /** Returns the answer to an atomic that is an internal request of the peer's extension, or nothing for an ordinary atomic. */
    default OptionalLong answerInternal(Packet atomic) {
        return OptionalLong.empty();
    }

    /** Takes the answer to its own {@linkplain SendControl#postInternal internal request}: 0 if the retries have run out. */
    default void onInternalAnswer(long answer) {}

    /** Returns the tag for a request that is being posted, or 0 to leave it ordinary. */
    default int tagFor(WorkRequest request) {
        return 0;
    }

    /** Returns how many PSNs a tagged request takes. */
    default long psnsOf(WorkRequest request) {
        return 1;
    }

    /** Returns whether a request, tagged or not, must wait. If so, the extension wakes the connection later. */
    default boolean holdsBack(int index, WorkRequest request) {
        return false;
    }

    /** Sends a tagged request's packet for {@code psn}, its PSN number {@code done}, and tells {@link SendControl#onSent}. */
    default Step sendRequest(int index, WorkRequest request, long psn, long done) {
        throw new IllegalStateException("request " + index + " needs an extension that is not there");
    }

    /** Returns whether a request must not complete yet, though all its PSNs are acknowledged. Nor do later ones. */
    default boolean holdsCompletion(int index) {
        return false;
    }

    /** Returns how many timeouts the answer to the oldest unacknowledged PSN may take. */
    default int timeoutFactor() {
        return 1;
    }

    /** Takes a NAK for a PSN that has been acknowledged. */
    default void onLateNak(long psn, int syndrome) {}

    /** Sends a packet that is neither a request nor in the responder's queue. */
    default Step sendOne() {
        return Step.IDLE;
    }

    /** Returns an empty entry of a {@linkplain Response#kind kind} that this extension queues, to be restored. */
    default Response newResponse(int kind) {
        throw new IllegalArgumentException("the checkpoint holds a response of unknown kind " + kind);
    }

    /** Returns the most that {@link #checkpoint} writes, and that the bodies of its responses take. */
    default int checkpointBytes() {
        return 0;
    }

    /** Returns whether the connection could not go on without this extension. */
    default boolean isInUse() {
        return false;
    }

    default void checkpoint(ByteBuffer out, long nowNs) {}

    /** Reads what a predecessor wrote, if it wrote anything. What is left unread is skipped. */
    default void restore(ByteBuffer in, boolean wasInUse) {}
}

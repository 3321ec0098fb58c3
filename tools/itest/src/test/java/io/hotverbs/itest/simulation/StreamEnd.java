package io.hotverbs.itest.simulation;

import io.hotverbs.channel.protocol.ByteStream;
import io.hotverbs.channel.protocol.Greeting;
import io.hotverbs.channel.protocol.RcConnection;
import io.hotverbs.itest.simulation.RingWatch.SeenRing;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.util.HashSet;
import java.util.Set;

/**
 * One end of a stream with its present connection. It calls the protocol as the channel's {@code ResumableStream} does, but fails
 * the run if a connection breaks without a cause, since resuming would hide that.
 */
final class StreamEnd {
    /** The most that the protocol puts in one WRITE. */
    static final int CHUNK_BYTES = 256 << 10;

    final ByteStream bytes;
    final ChannelHost host;

    // These are null while it has no connection.
    Call call;
    ChannelHub hub;
    RcConnection connection;

    boolean isAttached;

    /** Whether it has ever been able to send. Only then does an application get the channel. */
    boolean isEstablished;

    boolean hasEnded;

    private final Set<SeenRing> rings = new HashSet<>();
    private final Coverage coverage;
    private ChannelHub lastAttachedHub;
    private boolean isOnLaterConnection;

    StreamEnd(ByteStream bytes, ChannelHost host, Coverage coverage) {
        this.bytes = bytes;
        this.host = host;
        this.coverage = coverage;
    }

    /** Takes a new connection in place of any other. Returns the greeting as it travels, or null if the device has no room. */
    byte[] greet(Call next, ChannelHub on) {
        RcConnection seated = on.trySeat(this);
        if (seated == null) {
            return null;
        }
        dropConnection();
        call = next;
        hub = on;
        connection = seated;
        isOnLaterConnection = lastAttachedHub != null;
        try {
            return bytes.greet(seated, 0).toBytes();
        } catch (VerbsException refusal) {
            Mismatch.requireEqual(Errno.ENOMEM, refusal.errno(), this, "the reason for not greeting");
            onBroken();
            return null;
        } finally {
            on.rings.moveTo(rings);
        }
    }

    void attach(byte[] peersGreeting, boolean isClient) {
        coverage.countIf(isOnLaterConnection, ChannelEvent.RESUMED);
        coverage.countIf(isOnLaterConnection && lastAttachedHub.isLost(), ChannelEvent.RESUMED_ON_ANOTHER_DEVICE);
        lastAttachedHub = hub;
        isAttached = true;
        drive(() -> bytes.attach(Greeting.in(peersGreeting).orElseThrow(), isClient));
    }

    void onCompletion(Completion completion) {
        Mismatch.require(
                completion.queuePairNumber() == connection.pair.number(),
                this,
                "it gets a completion of its seat's last owner");
        if (!completion.succeeded()) {
            onFailed(completion);
            return;
        }
        long unreadBefore = bytes.unread();
        boolean wasGrowing = isGrowing();
        drive(() -> bytes.onCompletion(completion));
        coverage.countIf(wasGrowing && !isGrowing() && isAttached, ChannelEvent.RING_GROWN);
        coverage.countIf(
                bytes.version > Greeting.FIRST_VERSION && bytes.unread() - unreadBefore == CHUNK_BYTES,
                ChannelEvent.WHOLE_CHUNK);
    }

    private void onFailed(Completion completion) {
        boolean ranOut = completion.status() == CompletionStatus.RETRY_EXC_ERR;
        Mismatch.require(
                call.mayFail && (ranOut || completion.status() == CompletionStatus.WR_FLUSH_ERR),
                this,
                completion.explain());
        coverage.countIf(ranOut, ChannelEvent.RETRIES_RAN_OUT);
        try {
            bytes.onCompletion(completion);
        } catch (VerbsException _) {
            onBroken();
            return;
        }
        throw new Mismatch(this, "it ignores a failed completion");
    }

    /** Runs calls of the protocol, and draws the consequences. */
    void drive(Runnable calls) {
        ChannelHub used = hub;
        try {
            calls.run();
        } catch (VerbsException failure) {
            // A greeting that a later one has overtaken may claim fewer bytes than the client has read since.
            if (!used.isLost() && !call.isStale) {
                throw failure;
            }
            dropConnection();
        }
        if (used != null) {
            used.rings.moveTo(rings);
        }
        isEstablished |= bytes.isUp();
        finishIfOver();
    }

    void flush() {
        drive(bytes::flush);
    }

    void probe() {
        bytes.probe();
        flush();
    }

    void onBroken() {
        dropConnection();
        finishIfOver();
    }

    private void finishIfOver() {
        if (bytes.isOver()) {
            finish();
        }
    }

    void finish() {
        if (!hasEnded) {
            hasEnded = true;
            dropConnection();
            bytes.free();
            Mismatch.require(rings.stream().allMatch(SeenRing::isFreed), this, "it has not freed all its rings");
        }
    }

    private void dropConnection() {
        if (connection != null) {
            hub.unseat(connection);
            bytes.detach();
            call.onLeft(this);
        }
        call = null;
        hub = null;
        connection = null;
        isAttached = false;
    }

    /** Returns whether it has offered a larger ring, and still has the small one. */
    boolean isGrowing() {
        return rings.stream()
                        .filter(ring -> ring.isInbound() && !ring.isFreed())
                        .count()
                > 1;
    }

    boolean isResuming() {
        return connection != null && isOnLaterConnection && !bytes.isProven();
    }

    @Override
    public String toString() {
        String state = hasEnded ? "ended" : isAttached ? "on " + hub : "not connected";
        return "%s of stream %d (version %d, %s)"
                .formatted(host, bytes.id.getLeastSignificantBits(), bytes.version, state);
    }
}

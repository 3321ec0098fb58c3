package io.hotverbs.fabric.cm;

import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.wire.cm.CmField;
import io.hotverbs.wire.cm.CmKind;
import io.hotverbs.wire.cm.CmMessage;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Finds the MTU and the round trip of the path before a connection is made, without relying on ICMP. The first REQ asks for that in its transaction
 * id, which is the sender's to choose. Linux and release 0.1.0 take it as any REQ. A peer that knows better keeps no state, and answers with an ECHO.
 */
final class PathProbe {
    /** The upper halves of a REQ's transaction id: {@code HVP1} before probing, and {@code HVP2} after. */
    static final long ASKS = 0x4856_5031L << 32;

    static final long HAS_PROBED = 0x4856_5032L << 32;

    /** The headers of a WRITE with immediate data, which are the longest before a payload. */
    private static final int HEADER_BYTES = 32;

    /** An MTU is given up when this many probes have been lost while the smaller one behind each came back. */
    private static final int ROUNDS = 4;

    private static final Duration LEAST_GRACE = Duration.ofMillis(2);
    private static final int DEFAULT_TIMEOUT = 14;
    private static final int LONGEST_TIMEOUT = 24;

    private final CmId owner;
    private final QueuePairAttributes terms;
    private final Consumer<QueuePairAttributes> onDone;
    private Mtu carried = Mtu.MTU_256;
    private int round;
    private long roundStartNs;
    private long roundTripNs;

    PathProbe(CmId owner, QueuePairAttributes terms, Consumer<QueuePairAttributes> onDone) {
        this.owner = owner;
        this.terms = terms;
        this.onDone = onDone;
    }

    static int bytesFor(Mtu mtu) {
        return HEADER_BYTES + mtu.bytes();
    }

    static boolean is(long mark, long transaction) {
        return transaction >>> 32 == mark >>> 32;
    }

    void nextRound() {
        if (++round > ROUNDS) {
            finish();
        } else {
            roundStartNs = System.nanoTime();
            owner.repeat(this::sendProbes, owner::onUnanswered);
        }
    }

    private void sendProbes() {
        for (int bytes = terms.get(QueuePairAttribute.PATH_MTU).bytes(); bytes > carried.bytes(); bytes /= 2) {
            owner.send(probe().paddedTo(bytesFor(Mtu.ofBytes(bytes))));
        }
        owner.send(probe());
    }

    /** Its transaction id is the time, which the echo brings back. */
    private CmMessage probe() {
        return new CmMessage(CmKind.PROBE, System.nanoTime()).set(CmField.SENDER_ID, owner.id);
    }

    void onEcho(CmMessage echo) {
        long nowNs = System.nanoTime();
        long elapsedNs = nowNs - echo.transaction();
        // A repeated answer to the first REQ has no time.
        boolean isOfThisRound = elapsedNs > 0 && elapsedNs <= nowNs - roundStartNs;
        if (isOfThisRound) {
            roundTripNs = roundTripNs == 0 ? elapsedNs : Math.min(roundTripNs, elapsedNs);
        }
        Mtu wanted = terms.get(QueuePairAttribute.PATH_MTU);
        for (Mtu mtu : Mtu.values()) {
            if (echo.packetBytes() == bytesFor(mtu) && mtu.bytes() > carried.bytes() && mtu.bytes() <= wanted.bytes()) {
                carried = mtu;
            }
        }
        if (carried == wanted && roundTripNs > 0) {
            finish();
        } else if (isOfThisRound && echo.packetBytes() == CmMessage.PACKET_BYTES) {
            // The larger ones may have been overtaken.
            owner.after(LEAST_GRACE.plusNanos(roundTripNs / 4), this::nextRound);
        }
    }

    /** The default timeout is raised to twice the round trip, or each packet would seem lost. */
    private void finish() {
        int timeout = terms.get(QueuePairAttribute.TIMEOUT);
        if (timeout == DEFAULT_TIMEOUT) {
            while (timeout < LONGEST_TIMEOUT && 4096L << timeout < 2 * roundTripNs) {
                timeout++;
            }
        }
        onDone.accept(terms.with(QueuePairAttribute.PATH_MTU, carried).with(QueuePairAttribute.TIMEOUT, timeout));
    }
}

package io.hotverbs.testkit.hfi1;

import static org.assertj.core.api.Assertions.assertThat;

import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.SendFlags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Two hfi1 cards on a virtual clock. The MTU is 4096, the first PSN 100 and the first generation 5, and a segment has
 * TID entries of 24 and 40 pages. A test may change the settings until it connects.
 */
public class TwoCards {
    public static final int PAGE = 4096;
    public static final int SEGMENT = 64 * PAGE;
    public static final int MIB = 1 << 20;
    public static final long TIMEOUT_NS = 4096L << 14;
    private static final Set<String> BOTH_SWITCHES = Set.of("opfn", "tid-rdma");

    /** The PSNs that {@link #negotiate} uses up. */
    private static final int GREETINGS = 3;

    public final Wire wire = new Wire();
    public final Map<String, String> options =
            new HashMap<>(Map.of("contexts", "1", "tid.generation", "5", "page.runs", "16,8,32,8"));
    public Set<String> flagsOfB = BOTH_SWITCHES;
    public Gid addressOfB = new Gid(0, 2);
    public int memoryBytes = 3 * MIB;

    /** Runs before each round of either card. */
    public Runnable beforeRound = () -> {};

    public Station a;
    public Station b;

    /** The two ends of the newest connection. */
    public QueuePair near;

    public QueuePair far;

    private QueuePairAttributes attributes = QueuePairAttributes.NONE.with(QueuePairAttribute.PATH_MTU, Mtu.MTU_4096);

    public <T> void set(QueuePairAttribute<T> attribute, T value) {
        attributes = attributes.with(attribute, value);
    }

    public void plug() {
        if (a == null) {
            a = new Station('a', wire.plug(new Gid(0, 1)), BOTH_SWITCHES, options, memoryBytes, wire);
            b = new Station('b', wire.plug(addressOfB), flagsOfB, options, memoryBytes, wire);
        }
    }

    /** Makes a connection on which nothing has been sent. */
    public void connect(int firstPsn) {
        plug();
        near = a.newPair();
        far = b.newPair();
        join(firstPsn);
    }

    public void join(int firstPsn) {
        QueuePairAttributes all =
                attributes.with(QueuePairAttribute.SQ_PSN, firstPsn).with(QueuePairAttribute.RQ_PSN, firstPsn);
        near.connect(far.endpoint(), all);
        far.connect(near.endpoint(), all);
    }

    /** Makes a connection on which nothing is negotiated, because the peer has neither switch on. */
    public void connectPlainly() {
        flagsOfB = Set.of();
        connect(100);
    }

    /** Makes a connection whose negotiation is over, and whose next PSN from {@link #near} is 100. */
    public QueuePair negotiate() {
        connect(100 - GREETINGS);
        greet();
        return near;
    }

    public void greet() {
        do {
            near.write(0, a.region, 0, 0, b.region.remote(), 0, SendFlags.SIGNALED);
            rest();
            assertThat(a.polled()).containsExactly("0 WRITE");
        } while (wire.last("WRITE_ONLY").ordinary().psn < 99);
        wire.log.clear();
    }

    /** Posts a WRITE to the same offset at the peer, and expects it to arrive. */
    public void write(long id, long offset, long length) {
        write(near, id, offset, length);
    }

    public void write(QueuePair pair, long id, long offset, long length) {
        assertThat(pair.write(id, a.region, offset, length, b.region.remote(), offset, SendFlags.SIGNALED))
                .isTrue();
        b.expect(offset, a, offset, length);
    }

    public void read(long id, long offset, long length) {
        read(id, offset, length, SendFlags.SIGNALED);
    }

    public void read(long id, long offset, long length, SendFlags flags) {
        assertThat(near.read(id, a.region, offset, length, b.region.remote(), offset, flags))
                .isTrue();
        a.expect(offset, b, offset, length);
    }

    /** Posts a SEND and its receive. */
    public void send(long id, long offset, long length, SendFlags flags) {
        assertThat(far.receive(id, b.region, offset, length)).isTrue();
        assertThat(near.send(id, a.region, offset, length, flags)).isTrue();
        b.expect(offset, a, offset, length);
    }

    /** Lets one card do all that it can by itself. Returns how far the clock may then jump. */
    public long runAlone(Station station) {
        for (int rounds = 0; rounds < 100_000; rounds++) {
            beforeRound.run();
            long idleNs = station.device.step();
            if (idleNs > 0 && station.port.allowance > 0) {
                return idleNs;
            }
        }
        throw new AssertionError("a card never comes to rest");
    }

    /** Lets the cards take turns until both are idle. No time passes. */
    public long rest() {
        for (int turns = 0; turns < 100_000; turns++) {
            int moved = traffic();
            long idleNs = Math.min(runAlone(a), runAlone(b));
            if (traffic() == moved) {
                return idleNs;
            }
        }
        throw new AssertionError("the cards never come to rest");
    }

    /** Grows with each packet that is sent or taken. */
    private int traffic() {
        return 2 * wire.log.size() - a.port.arrivals.size() - b.port.arrivals.size();
    }

    /** Runs, with the clock jumping from timer to timer, until a condition holds with both cards idle. */
    public void runUntil(BooleanSupplier condition) {
        for (long idleNs = rest(); !condition.getAsBoolean(); idleNs = rest()) {
            assertThat(idleNs).as("the wait for the next timer").isLessThan(10_000 * TIMEOUT_NS);
            assertThat(wire.nowNs += idleNs).as("the time").isLessThan(10_000 * TIMEOUT_NS);
        }
    }

    /** Runs until no timer is left. */
    public void settle() {
        runUntil(() -> rest() > 10_000 * TIMEOUT_NS);
    }

    /** As {@link #settle}, but time passes in each round in which a packet moves. */
    public void settleSlowly(LongSupplier roundNs) {
        for (int rounds = 0; rounds < 10_000_000; rounds++) {
            int moved = traffic();
            long idleNs = Math.min(a.device.step(), b.device.step());
            if (traffic() == moved && idleNs > 10_000 * TIMEOUT_NS) {
                return;
            }
            wire.nowNs += traffic() == moved ? idleNs : roundNs.getAsLong();
        }
        throw new AssertionError("the cards never come to rest");
    }

    /** Runs to the end, at which all must be well, and {@link #a} must have these completions. */
    public void finishWith(String... completions) {
        settle();
        assertThat(a.polled()).containsExactly(completions);
        assertThat(wire.hasDoneAllItWasTold()).as("each chosen packet came by").isTrue();
        for (Station station : List.of(a, b)) {
            station.assertMemoryAsExpected();
            station.assertNothingMapped();
        }
    }

    public static long count(QueuePair pair, Counter counter) {
        return pair.counters().get(counter);
    }

    public static void move(QueuePair pair, QueuePairState state) {
        pair.modify(QueuePairAttributes.NONE.with(QueuePairAttribute.STATE, state));
    }
}

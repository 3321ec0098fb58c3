package io.hotverbs.itest.simulation;

import io.hotverbs.channel.protocol.QueueGroup;
import io.hotverbs.channel.protocol.RcConnection;
import io.hotverbs.verbs.Completion;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.VerbsException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A device with the one {@link QueueGroup} that its streams share. It stands in for the channel's {@code Hub}. */
final class ChannelHub {
    final SimulatedDevice simulated;
    final RingWatch rings;

    private final QueueGroup group;
    private final Map<Integer, StreamEnd> seated = new TreeMap<>();
    private final BitSet everTaken = new BitSet();
    private final Coverage coverage;

    ChannelHub(SimulatedDevice simulated, int seats, Agenda agenda, Dice dice, Coverage coverage) {
        this.simulated = simulated;
        this.coverage = coverage;
        rings = new RingWatch(dice, coverage);
        var refusals = new PostRefusals(this::flushAll, agenda, dice, coverage);
        Context context = Proxies.wrapping(
                Context.class,
                simulated.device.open(),
                ProtectionDomain.class,
                domain -> refusals.around(rings.around(domain)));
        group = new QueueGroup(context, null, seats);
    }

    /** Returns whether queue pairs can be made and connected. On a parked device that would block. */
    boolean isActive() {
        return simulated.device.state() == DeviceState.ACTIVE;
    }

    boolean isLost() {
        return simulated.device.state() == DeviceState.LOST;
    }

    List<StreamEnd> ends() {
        return List.copyOf(seated.values());
    }

    /** Returns null if every seat is taken. */
    RcConnection trySeat(StreamEnd end) {
        RcConnection connection = group.tryConnection();
        if (connection == null) {
            coverage.count(ChannelEvent.NO_FREE_SEAT);
            return null;
        }
        Mismatch.require(seated.put(connection.seat, end) == null, this, "two connections have one seat");
        coverage.countIf(everTaken.get(connection.seat), ChannelEvent.SEAT_REUSED);
        everTaken.set(connection.seat);
        return connection;
    }

    void unseat(RcConnection connection) {
        seated.remove(connection.seat);
    }

    /** Posts what the device has refused, as the watchdog's next tick does. */
    void flushAll() {
        ends().forEach(StreamEnd::flush);
    }

    /** Returns how many completions there were. */
    int poll() {
        try {
            return group.poll(this::dispatch);
        } catch (VerbsException failure) {
            if (!isLost()) {
                throw failure;
            }
            ends().forEach(StreamEnd::onBroken);
            return 0;
        }
    }

    private void dispatch(Completion completion) {
        StreamEnd end = seated.get(QueueGroup.seatOf(completion));
        if (end != null) {
            end.onCompletion(completion);
        }
    }

    void drain() {
        int polled;
        do {
            polled = poll();
        } while (polled > 0);
    }

    /** Requires that every seat is free again. Closing the group throws if a queue pair or a region is left. */
    void judgeEnd() {
        if (!isLost()) {
            drain();
            List<RcConnection> all = Stream.generate(group::tryConnection)
                    .takeWhile(Objects::nonNull)
                    .toList();
            Mismatch.requireEqual(group.seats, all.size(), this, "the count of free seats");
            all.forEach(RcConnection::close);
        }
        group.close();
    }

    @Override
    public String toString() {
        return simulated.device.name();
    }
}

package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairState;
import java.util.ArrayList;
import java.util.List;

/** Breaks connections, and parks and loses devices. It has only a few faults for a run, so every stream must finish. */
final class Mischief {
    private enum Kind {
        FAIL_QUEUE_PAIR,
        HANG_UP,
        PARK_DEVICE,
        LOSE_DEVICE,

        /** The watchdog's status is harmless, but would hide a stall if it came regularly. */
        PROBE
    }

    /** What a fault waits for. Chance alone would seldom hit the short phases. */
    private enum Moment {
        ANY,
        GROWING,
        RESUMING,
        CLOSING
    }

    private record Fault(Kind kind, Moment moment) {}

    private final List<Fault> faults = new ArrayList<>();
    private final List<SimulatedStream> streams;
    private final Agenda agenda;
    private final Dice dice;
    private final Coverage coverage;

    Mischief(List<SimulatedStream> streams, Agenda agenda, Dice dice, Coverage coverage) {
        this.streams = streams;
        this.agenda = agenda;
        this.dice = dice;
        this.coverage = coverage;
        for (int left = dice.oneOf(0, 2, 6, 12); left > 0; left--) {
            faults.add(new Fault(dice.oneOf(List.of(Kind.values())), dice.oneOf(List.of(Moment.values()))));
        }
    }

    void takeTurn() {
        SimulatedStream stream = dice.oneOf(streams);
        StreamEnd end = dice.percent(50) ? stream.client : stream.server;
        for (Fault fault : faults) {
            if (end.connection != null && end.hub.isActive() && isDue(fault.moment, stream, end)) {
                faults.remove(fault);
                strike(fault.kind, stream, end);
                return;
            }
        }
    }

    private boolean isDue(Moment moment, SimulatedStream stream, StreamEnd end) {
        return switch (moment) {
            case ANY -> dice.percent(3);
            case GROWING -> (stream.client.isGrowing() || stream.server.isGrowing()) && dice.percent(40);
            case RESUMING -> end.isResuming() && dice.percent(60);
            case CLOSING -> stream.isClosing() && dice.percent(40);
        };
    }

    private void strike(Kind kind, SimulatedStream stream, StreamEnd end) {
        if (kind != Kind.PROBE && kind != Kind.PARK_DEVICE) {
            coverage.countIf(end.isGrowing(), ChannelEvent.BREAK_WHILE_GROWING);
            coverage.countIf(end.isResuming(), ChannelEvent.BREAK_WHILE_RESUMING);
            coverage.countIf(stream.isClosing(), ChannelEvent.BREAK_WHILE_CLOSING);
        }
        switch (kind) {
            case FAIL_QUEUE_PAIR -> failQueuePair(end);
            case HANG_UP -> {
                end.call.disturb();
                end.onBroken();
            }
            case PARK_DEVICE -> park(end.hub);
            case LOSE_DEVICE -> {
                coverage.count(ChannelEvent.DEVICE_LOST);
                end.hub.ends().forEach(each -> each.call.disturb());
                end.host.lose(end.hub);
            }
            case PROBE -> end.probe();
        }
    }

    private void failQueuePair(StreamEnd end) {
        if (end.isAttached) {
            coverage.count(ChannelEvent.QUEUE_PAIR_FAILED);
            end.call.disturb();
            end.connection.pair.modify(QueuePairAttributes.NONE.with(QueuePairAttribute.STATE, QueuePairState.ERROR));
        }
    }

    /** The longer pauses outlast the peers' retries. */
    private void park(ChannelHub hub) {
        coverage.count(ChannelEvent.DEVICE_PARKED);
        hub.ends().forEach(each -> each.call.disturb());
        hub.simulated.park();
        agenda.after(dice.between(1, dice.oneOf(1, 12) * Weather.TIMEOUT_NS), () -> {
            hub.simulated.loadDriver();
            hub.flushAll();
        });
    }
}

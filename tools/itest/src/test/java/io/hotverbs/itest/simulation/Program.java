package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePairType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A random program for two machines: a few connections, each of which is a flow in either direction. */
final class Program {
    private static final int DATAGRAM_BYTES = 256;
    private static final int USUAL_BYTES = 1024;

    /** Long enough for a message to outlast its connection's turn on the link, and to need several bursts. */
    private static final int LONG_BYTES = 5000;

    record Connection(Flow forward, Flow backward) {}

    final List<Connection> connections = new ArrayList<>();

    private final Map<Machine, Inbox> sharedInboxes = new HashMap<>();
    private final Machine first;
    private final Machine second;
    private final Dice dice;

    Program(Machine first, Machine second, Dice dice) {
        this.first = first;
        this.second = second;
        this.dice = dice;
        int sharingPercentage = first.device.supports(Capability.SHARED_RECEIVE_QUEUES) ? dice.oneOf(0, 0, 80) : 0;
        for (int left = dice.between(2, 4); left > 0; left--) {
            addConnection(chooseType(), dice.percent(sharingPercentage));
        }
    }

    private QueuePairType chooseType() {
        if (dice.percent(15) && first.device.supports(Capability.UNRELIABLE_CONNECTED)) {
            return QueuePairType.UC;
        }
        return dice.percent(12) && first.device.supports(Capability.DATAGRAMS) ? QueuePairType.UD : QueuePairType.RC;
    }

    private void addConnection(QueuePairType type, boolean sharing) {
        Mtu mtu = Mtu.ofBytes(first.within(Limit.MTU_BYTES, dice.oneOf(256, 256, 256, 512)));
        int longPercentage = first.link.acceptsBursts ? 20 : 5;
        int longest = type == QueuePairType.UD
                ? DATAGRAM_BYTES
                : !sharing && dice.percent(longPercentage) ? LONG_BYTES : USUAL_BYTES;
        if (first.scale == Scale.TID_SIZED && type == QueuePairType.RC && !sharing) {
            mtu = dice.percent(30) ? Mtu.MTU_4096 : Mtu.MTU_8192;
            longest = dice.oneOf(80, 144, 144, 400) * Scale.PAGE_BYTES;
        }
        int number = connections.size();
        var forward = new Flow(number, type, first, inbox(second, type, sharing), mtu, longest, dice);
        var backward = new Flow(number, type, second, inbox(first, type, sharing), mtu, longest, dice);
        new ConnectionWriter(forward, backward, dice).write();
        connections.add(new Connection(forward, backward));
    }

    /** A UD pair has its shared queue to itself, because duplicated datagrams would use up the receives of others. */
    private Inbox inbox(Machine machine, QueuePairType type, boolean sharing) {
        return sharing && type == QueuePairType.RC
                ? sharedInboxes.computeIfAbsent(machine, _ -> new Inbox(machine, true, dice))
                : new Inbox(machine, sharing && type == QueuePairType.UD, dice);
    }
}

package io.hotverbs.itest.simulation;

import io.hotverbs.channel.protocol.Greeting;
import io.hotverbs.verbs.Endpoint;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import java.util.List;

/**
 * One connection of a stream, from dialling to hanging up. It stands in for the connection manager, whose request, answer and
 * notice of hanging up take time and may be lost, and for the watchdog, which finds a peer that has left without a notice.
 */
final class Call {
    private static final int DIAL_TIMEOUT_NS = 2 * Weather.TIMEOUT_NS;

    /** Whether there is a cause for its requests to fail. */
    boolean mayFail;

    /** Whether the client had given up when the server took the request. */
    boolean isStale;

    private final SimulatedStream stream;
    private final StreamEnd client;
    private final StreamEnd server;
    private final ChannelHub serverHub;
    private final QueuePairAttributes attributes;
    private final Agenda agenda;
    private final Dice dice;
    private final Coverage coverage;

    Call(SimulatedStream stream, Agenda agenda, Dice dice, Coverage coverage) {
        this.stream = stream;
        this.agenda = agenda;
        this.dice = dice;
        this.coverage = coverage;
        client = stream.client;
        server = stream.server;
        serverHub = server.host.chooseHub();
        attributes = QueuePairAttributes.NONE
                .with(
                        QueuePairAttribute.PATH_MTU,
                        dice.oneOf(List.of(Mtu.MTU_1024, Mtu.MTU_4096, Mtu.MTU_4096, Mtu.MTU_4096)))
                .with(QueuePairAttribute.TIMEOUT, Weather.TIMEOUT_CODE)
                .with(QueuePairAttribute.MIN_RNR_TIMER, dice.between(8, 16));
    }

    void dial() {
        ChannelHub hub = client.host.chooseHub();
        byte[] greeting = hub.isActive() ? client.greet(this, hub) : null;
        if (greeting != null) {
            Endpoint endpoint = client.connection.pair.endpoint();
            send(() -> onRequest(greeting, endpoint));
            agenda.after(DIAL_TIMEOUT_NS, () -> {
                if (isHeldBy(client) && !client.isAttached) {
                    client.onBroken();
                }
            });
        }
    }

    private void send(Runnable arrival) {
        if (dice.percent(5)) {
            coverage.count(ChannelEvent.GREETING_LOST);
        } else {
            agenda.after(dice.between(1, dice.percent(90) ? 100_000 : 3 * DIAL_TIMEOUT_NS), arrival);
        }
    }

    private void onRequest(byte[] greeting, Endpoint clientEndpoint) {
        isStale = !isHeldBy(client);
        boolean isStaleFirst = isStale && !Greeting.in(greeting).orElseThrow().resumes();
        if (server.hasEnded || !serverHub.isActive() || isStaleFirst) {
            return;
        }
        stream.wasDisturbed |= server.isAttached;
        byte[] answer = server.greet(this, serverHub);
        if (answer != null) {
            coverage.countIf(isStale, ChannelEvent.STALE_GREETING);
            Endpoint endpoint = server.connection.pair.endpoint();
            server.connection.pair.connect(clientEndpoint, attributes);
            server.attach(greeting, false);
            send(() -> onAnswer(answer, endpoint));
            if (isStale) {
                onLeft(client);
            }
        }
    }

    private void onAnswer(byte[] greeting, Endpoint serverEndpoint) {
        if (isHeldBy(client) && client.hub.isActive()) {
            client.connection.pair.connect(serverEndpoint, attributes);
            client.attach(greeting, true);
        }
    }

    /** Notes that a fault may break this connection. */
    void disturb() {
        mayFail = stream.wasDisturbed = true;
    }

    /** Sees to it that the other end finds out. */
    void onLeft(StreamEnd leaver) {
        mayFail = true;
        StreamEnd other = leaver.equals(client) ? server : client;
        boolean noticeArrives = dice.percent(60);
        agenda.after(dice.between(1, dice.oneOf(50_000, 3 * Weather.TIMEOUT_NS)), () -> notice(other, noticeArrives));
    }

    private void notice(StreamEnd end, boolean noticeArrives) {
        if (!isHeldBy(end)) {
            return;
        }
        if (!end.isAttached || !end.hub.isActive()) {
            agenda.after(Weather.TIMEOUT_NS, () -> notice(end, noticeArrives));
        } else if (end.bytes.isUp() && !noticeArrives) {
            end.probe();
        } else {
            // What came before the end must be seen first.
            end.hub.drain();
            if (isHeldBy(end)) {
                end.onBroken();
            }
        }
    }

    private boolean isHeldBy(StreamEnd end) {
        return equals(end.call);
    }
}

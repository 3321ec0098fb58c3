package io.hotverbs.itest.simulation;

import io.hotverbs.channel.protocol.ByteStream;
import io.hotverbs.channel.protocol.Greeting;
import io.hotverbs.itest.simulation.StreamUser.Ending;
import java.util.List;
import java.util.UUID;

/** Both ends of a stream with their users. It dials whenever the client needs a connection, and judges how the stream has ended. */
final class SimulatedStream {
    final StreamEnd client;
    final StreamEnd server;

    /** Whether something may have broken a connection, so that an end's last status need not have arrived. */
    boolean wasDisturbed;

    private final StreamUser clientUser;
    private final StreamUser serverUser;
    private final Agenda agenda;
    private final Dice dice;
    private final Coverage coverage;

    SimulatedStream(
            int number, ChannelHost clientHost, ChannelHost serverHost, Agenda agenda, Dice dice, Coverage coverage) {
        this.agenda = agenda;
        this.dice = dice;
        this.coverage = coverage;
        boolean isOld = dice.percent(20);
        coverage.count(isOld ? ChannelEvent.FIRST_VERSION : ChannelEvent.LATEST_VERSION);
        int version = isOld ? Greeting.FIRST_VERSION : Greeting.LATEST_VERSION;
        var id = new UUID(0, number);
        client = new StreamEnd(new ByteStream(id, version, chooseBufferBytes()), clientHost, coverage);
        server = new StreamEnd(new ByteStream(id, version, chooseBufferBytes()), serverHost, coverage);
        var up = new Transfer(dice);
        var down = new Transfer(dice);
        Ending clients = chooseEnding();
        Ending servers = chooseEnding();
        if (clients == Ending.CLOSE_LAST && servers == Ending.CLOSE_LAST) {
            servers = Ending.HALF_CLOSE;
        }
        clientUser = new StreamUser(client, clients, up, down, agenda, dice, coverage);
        serverUser = new StreamUser(server, servers, down, up, agenda, dice, coverage);
    }

    private int chooseBufferBytes() {
        int least = ByteStream.LEAST_BUFFER_BYTES;
        return dice.oneOf(
                least,
                dice.between(least, 512 << 10),
                1 << 20,
                ByteStream.MOST_BUFFER_BYTES,
                ByteStream.MOST_BUFFER_BYTES);
    }

    private Ending chooseEnding() {
        return dice.oneOf(dice.percent(55) ? List.of(Ending.HALF_CLOSE, Ending.CLOSE_LAST) : List.of(Ending.values()));
    }

    void takeTurn() {
        giveUpIfAlone(client, server);
        giveUpIfAlone(server, client);
        if (!client.hasEnded && client.connection == null && dice.percent(50)) {
            new Call(this, agenda, dice, coverage).dial();
        }
        takeTurn(clientUser, serverUser);
        takeTurn(serverUser, clientUser);
    }

    /** A real client is refused, and a real server runs out of patience. */
    private void giveUpIfAlone(StreamEnd end, StreamEnd peer) {
        if (peer.hasEnded && !end.hasEnded && end.connection == null) {
            coverage.count(ChannelEvent.OUTLIVED_PEER);
            end.finish();
        }
    }

    private void takeTurn(StreamUser user, StreamUser peer) {
        Mismatch.require(
                !user.end.hasEnded || !user.isOpen() || !peer.isOpen(), this, "it has ended, and nobody has closed it");
        Mismatch.require(
                !peer.isOpen() || user.end.bytes.delivered() <= user.outgoing.read + peer.end.bytes.unread(),
                user,
                "it counts bytes as delivered that the peer does not have");
        user.takeTurn(peer);
    }

    /** Returns whether an end has closed or reset it, and the other has not ended yet. */
    boolean isClosing() {
        return !(clientUser.isOpen() && serverUser.isOpen()) && !client.hasEnded && !server.hasEnded;
    }

    /** Returns a number that grows whenever the stream gets nearer to its end. */
    long progress() {
        return progressOf(clientUser) + progressOf(serverUser);
    }

    private static long progressOf(StreamUser user) {
        return (long) user.outgoing.written
                + user.outgoing.read
                + (user.isOpen() ? 0 : 1)
                + (user.end.hasEnded ? 1 : 0);
    }

    boolean isDone() {
        return clientUser.isDone() && serverUser.isDone();
    }

    void judgeEnd() {
        judgeEnd(clientUser, serverUser);
        judgeEnd(serverUser, clientUser);
        coverage.countIf(
                client.bytes.hasPeerClosed() && server.bytes.hasPeerClosed(), ChannelEvent.BOTH_CLOSED_AT_ONCE);
    }

    private void judgeEnd(StreamUser user, StreamUser peer) {
        ByteStream peers = peer.end.bytes;
        coverage.countIf(peers.hasPeerReset(), ChannelEvent.RESET_SEEN);
        Mismatch.require(user.hasReset || !peers.hasPeerReset(), peer, "it has seen a reset that nobody made");
        if (peer.hasLeftEarly) {
            return;
        }
        if (!user.hasReset) {
            Mismatch.require(
                    peer.reader.sawEndOfStream, this, "the " + peer.end.host + " has not seen the end of the stream");
            Mismatch.require(
                    wasDisturbed || peer.hasReset || user.end.bytes.isDelivered(),
                    user,
                    "its close does not know that all has arrived");
        } else if (user.announcesReset && !wasDisturbed && !user.hasClosed && !peer.reader.sawEndOfStream) {
            Mismatch.require(peers.hasPeerReset(), peer, "it has not been told of the reset");
        }
    }

    @Override
    public String toString() {
        return clientUser + " and " + serverUser;
    }
}

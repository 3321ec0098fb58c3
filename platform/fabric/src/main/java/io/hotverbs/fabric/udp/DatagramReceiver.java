package io.hotverbs.fabric.udp;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.wire.ip.Envelope;
import io.hotverbs.wire.ip.Icrc;
import java.util.Arrays;

/** Takes the datagrams of one queue, and passes on the packets that are sound and come from an allowed peer. */
final class DatagramReceiver {

    private static final int REMEMBERED_SOURCES = 256;

    /** The headers of the packet that is being delivered. */
    private final Envelope envelope = new Envelope();

    private final Steering steering;
    private final Inbox inbox;
    private final Gid address;
    private final UdpLink link;
    private final RxBatch batch = new RxBatch(RxBatch.MAX_BYTES);
    private final Icrc icrc = new Icrc();

    /** A cache of source addresses, so that known peers cause no allocation. Its size is fixed, so a flood cannot grow it. */
    private final Gid[] sources = new Gid[REMEMBERED_SOURCES];

    /** The same without their ports. */
    private final Gid[] hosts = new Gid[REMEMBERED_SOURCES];

    DatagramReceiver(Steering steering, Inbox inbox, UdpLink link) {
        this.steering = steering;
        this.inbox = inbox;
        this.address = link.address().withUdpPort(Envelope.PORT);
        this.link = link;
        Arrays.fill(sources, address);
        Arrays.fill(hosts, address);
    }

    int receive(PacketHandler handler, int limit) {
        int received = 0;
        while (received < limit) {
            if (!inbox.isEmpty()) {
                received += deliver(inbox.take(), handler);
            } else if (steering.receive(inbox, batch)) {
                received += deliver(batch, handler);
            } else {
                break;
            }
        }
        return received;
    }

    /** A datagram with a bad ICRC or source is passed on as an empty packet, which the driver counts as dropped. */
    private int deliver(RxBatch datagrams, PacketHandler driver) {
        PacketHandler handler =
                link.admitting(Ecn.isMarked(datagrams.trafficClass) ? new Ecn(driver) : driver, envelope);
        Gid source = sourceOf(datagrams);
        boolean allowed = link.isAllowed(source);
        envelope.address(datagrams.sourceHigh, datagrams.sourceLow, address.high(), address.low());
        envelope.sourcePort = datagrams.sourcePort;
        envelope.trafficClass = datagrams.trafficClass;
        int count = datagrams.count();
        for (int place = 0; place < count; place++) {
            if (!datagrams.steeredAway.get(place)) {
                int at = place * datagrams.datagramBytes;
                envelope.datagramBytes = datagrams.lengthOf(place);
                envelope.identification = datagrams.firstPlace + place;
                boolean sound = allowed && icrc.isValidForSomeIdentification(envelope, datagrams.bytes, at);
                handler.onPacket(source, datagrams.memory, at, sound ? envelope.datagramBytes - Icrc.BYTES : 0);
            }
        }
        return count;
    }

    private Gid sourceOf(RxBatch datagrams) {
        int port = address.isIpv4() && datagrams.length >= Icrc.MIN_DATAGRAM_BYTES
                ? ReturnPort.read(datagrams.memory, 0)
                : Envelope.PORT;
        int slot = (Long.hashCode(datagrams.sourceLow) + port) & (REMEMBERED_SOURCES - 1);
        if (hosts[slot].low() != datagrams.sourceLow
                || hosts[slot].high() != datagrams.sourceHigh
                || sources[slot].udpPort() != port) {
            hosts[slot] = new Gid(datagrams.sourceHigh, datagrams.sourceLow);
            sources[slot] = hosts[slot].withUdpPort(port);
        }
        return sources[slot];
    }
}

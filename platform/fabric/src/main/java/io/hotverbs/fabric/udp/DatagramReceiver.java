package io.hotverbs.fabric.udp;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.PacketHandler;
import io.hotverbs.wire.ip.Envelope;
import io.hotverbs.wire.ip.Icrc;
import java.util.Arrays;
import java.util.function.Predicate;

/** Takes datagrams from the socket, and passes on the packets that are sound and come from an allowed peer. */
final class DatagramReceiver {

    private static final int REMEMBERED_SOURCES = 256;

    private final RoceSocket socket;
    private final Gid address;
    private final Predicate<Gid> isAllowed;
    private final RxBatch batch = new RxBatch();
    private final Icrc icrc = new Icrc();
    private final Envelope envelope = new Envelope();

    /** A cache of source addresses, so that known peers cause no allocation. Its size is fixed, so a flood cannot grow it. */
    private final Gid[] sources = new Gid[REMEMBERED_SOURCES];

    DatagramReceiver(RoceSocket socket, Gid address, Predicate<Gid> isAllowed) {
        this.socket = socket;
        this.address = address;
        this.isAllowed = isAllowed;
        Arrays.fill(sources, address);
    }

    /** A datagram with a bad ICRC or source is passed on as an empty packet, which the driver counts as dropped. */
    int receive(PacketHandler handler, int limit) {
        int received = 0;
        while (received < limit && socket.receive(batch)) {
            Gid source = source();
            boolean allowed = isAllowed.test(source);
            envelope.address(source.high(), source.low(), address.high(), address.low());
            envelope.sourcePort = batch.sourcePort;
            envelope.identification = 0;
            int at = 0;
            do {
                envelope.datagramBytes = Math.min(batch.datagramBytes, batch.length - at);
                boolean sound = allowed && icrc.isValidForSomeIdentification(envelope, batch.bytes, at);
                handler.onPacket(source, batch.memory, at, sound ? envelope.datagramBytes - Icrc.BYTES : 0);
                envelope.identification++;
                received++;
                at += batch.datagramBytes;
            } while (at < batch.length);
        }
        return received;
    }

    private Gid source() {
        int slot = Long.hashCode(batch.sourceLow) & (REMEMBERED_SOURCES - 1);
        if (sources[slot].low() != batch.sourceLow || sources[slot].high() != batch.sourceHigh) {
            sources[slot] = new Gid(batch.sourceHigh, batch.sourceLow);
        }
        return sources[slot];
    }
}

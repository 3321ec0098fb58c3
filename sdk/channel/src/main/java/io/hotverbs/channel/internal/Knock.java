package io.hotverbs.channel.internal;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Gid;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.PortUnreachableException;

/** Asks a host whether a card on the udp link is still there. Dialling cannot tell, since a card that is gone only keeps silent. */
public final class Knock {
    private static final int TIME_TO_DENY_MS = 100;

    private Knock() {}

    /** Returns whether a device is a modelled card on the udp link, whose peers can be asked in this way. */
    public static boolean isOnUdp(Device device) {
        return !device.supports(Capability.PINNED_MEMORY)
                && device.queryPort(1).link().equals("udp");
    }

    /** Returns whether the host answers a datagram of one byte with "port unreachable". */
    public static boolean findsNobody(Gid from, Gid to) {
        try (var socket = new DatagramSocket(0, from.toInetAddress())) {
            socket.connect(to.toInetAddress(), to.udpPort());
            socket.setSoTimeout(TIME_TO_DENY_MS);
            var knock = new DatagramPacket(new byte[1], 1);
            socket.send(knock);
            socket.receive(knock);
            return false;
        } catch (IOException | UncheckedIOException outcome) {
            return outcome instanceof PortUnreachableException;
        }
    }
}

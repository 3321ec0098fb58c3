package io.hotverbs.transport;

import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.Headers;
import io.hotverbs.wire.PacketType;

/**
 * RoCEv2's congestion notifications. A switch whose queue grows marks packets (ECN), which the link shows as their FECN bit. The receiver answers
 * with a congestion notification packet (CNP), and the sender slows down.
 */
final class Notifications {
    /** The least time between two CNPs, as in DCQCN. */
    private static final long INTERVAL_NS = 50_000;

    private final ReliableConnection connection;
    private boolean isOwed;
    private boolean hasSent;
    private long sentNs;

    Notifications(ReliableConnection connection) {
        this.connection = connection;
    }

    /** Takes a packet that has FECN or BECN set, and returns whether it is a CNP. */
    boolean take(Gid source, long head) {
        boolean isCnp = Headers.opcode(head) == Headers.CNP;
        if (connection.isLossless() || !connection.hears(source)) {
            return false;
        }
        if ((head & Headers.FECN) != 0 && isReadResponse(Headers.opcode(head))) {
            // It is the requester's window that paces a READ.
            connection.congestion.onNotification();
        }
        if (isCnp) {
            connection.count(Counter.CNPS_RECEIVED);
            connection.congestion.onNotification();
        } else if ((head & Headers.FECN) != 0
                && (!hasSent || connection.transport.host.nowNs() - sentNs >= INTERVAL_NS)) {
            isOwed = true;
            connection.wake();
        }
        return isCnp;
    }

    private static boolean isReadResponse(int opcode) {
        return opcode >= PacketType.READ_RESPONSE_FIRST.opcode() && opcode <= PacketType.READ_RESPONSE_ONLY.opcode();
    }

    void reset() {
        isOwed = false;
    }

    boolean isOwed() {
        return isOwed;
    }

    Step send() {
        Route route = connection.route();
        long at = route.claim(Headers.CNP_BYTES);
        if (at == Route.FULL) {
            return Step.BLOCKED;
        }
        Headers.writeCnp(route.buffer(), at, connection.settings.peerNumber());
        isOwed = false;
        hasSent = true;
        sentNs = connection.transport.host.nowNs();
        connection.count(Counter.CNPS_SENT);
        return connection.commit(route, 0);
    }
}

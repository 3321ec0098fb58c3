package io.hotverbs.tidrdma;

import io.hotverbs.transport.Marks;
import io.hotverbs.transport.ReliableConnection;
import io.hotverbs.transport.SendControl;
import io.hotverbs.transport.tid.TidPort;
import io.hotverbs.verbs.QueuePairState;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import io.hotverbs.wire.Packet;
import io.hotverbs.wire.opa.TidList;
import java.nio.ByteBuffer;

/** OPFN: one compare-and-swap, by either side or both, tells each the other's {@link Parameters}. */
final class Negotiation {

    private static final long NO_PSN = Long.MIN_VALUE;

    private final ReliableConnection connection;
    private final SendControl sends;
    private final TidPort port;

    /** Decided as the pair connects, so one that is older than this bundle stays as it was. */
    private boolean speaks;

    private boolean asking;
    private boolean finished;
    private boolean agreed;

    /** They are kept when a later exchange fails, for the requests that are under way. */
    private Parameters peer = Parameters.NONE;

    private long abandonedPsn = NO_PSN;

    Negotiation(ReliableConnection connection, SendControl sends, TidPort port) {
        this.connection = connection;
        this.sends = sends;
        this.port = port;
    }

    boolean speaks() {
        return speaks;
    }

    /** Returns whether requests may be converted. */
    boolean isAgreed() {
        return agreed;
    }

    boolean knowsPeer() {
        return peer.bits() != 0;
    }

    boolean isInUse() {
        return asking || knowsPeer();
    }

    Parameters peer() {
        return peer;
    }

    void onState(QueuePairState state) {
        switch (state) {
            case RTR -> speaks = port.hasOpfn();
            case RTS -> {
                // What it told the peer before had no timeout in it, or perhaps an old one.
                if (knowsPeer()) {
                    ask();
                }
            }
            case ERROR -> asking = false;
            case RESET -> {
                speaks = asking = finished = agreed = false;
                peer = Parameters.NONE;
                abandonedPsn = NO_PSN;
            }
            case INIT, SQD, SQE -> {}
        }
    }

    void onPeerSpeaks() {
        if (!finished) {
            ask();
        }
    }

    void ask() {
        if (!asking && connection.state() == QueuePairState.RTS && isPossible()) {
            asking = sends.postInternal(request());
        }
    }

    private boolean isPossible() {
        return speaks && connection.settings().mtu() >= TidList.PAGE_BYTES && port.hasTidRdma();
    }

    private WorkRequest request() {
        var request = new WorkRequest();
        request.opcode = Opcode.COMPARE_AND_SWAP;
        request.flags = Marks.INTERNAL;
        request.remoteAddress = Packet.OPFN_ADDRESS;
        request.compare = own();
        return request;
    }

    private long own() {
        return Parameters.of(
                        port.context().number(),
                        port.context().jobKey(),
                        connection.settings().timeoutCode(),
                        true)
                .bits();
    }

    long answer(Parameters asked) {
        if (asked.code() != Parameters.TID_RDMA || !isPossible()) {
            return asked.code();
        }
        take(asked);
        return agreed ? own() : asked.code();
    }

    void onAnswer(Parameters answer) {
        asking = false;
        abandonedPsn = answer.bits() == 0 ? sends.unacknowledgedPsn() - 1 : NO_PSN;
        take(answer);
    }

    private void take(Parameters offered) {
        finished = true;
        agreed = offered.isConsent();
        peer = agreed ? offered : peer;
    }

    /** If a request that was given up never arrived, the responder takes nothing until its PSN has. */
    void onLateNak(long psn) {
        if (psn == abandonedPsn) {
            sends.repeatInternal(request(), psn);
        }
    }

    void checkpoint(ByteBuffer out) {
        Flags.put(out, speaks, asking, finished, agreed).putLong(peer.bits()).putLong(abandonedPsn);
    }

    void restore(ByteBuffer in) {
        Flags flags = Flags.from(in);
        speaks = flags.next();
        asking = flags.next();
        finished = flags.next();
        agreed = flags.next();
        peer = new Parameters(in.getLong());
        abandonedPsn = in.getLong();
    }
}

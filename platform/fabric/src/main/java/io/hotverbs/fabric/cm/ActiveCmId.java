package io.hotverbs.fabric.cm;

import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.ConnectionState;
import io.hotverbs.verbs.Endpoint;
import io.hotverbs.verbs.Mtu;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.wire.cm.CmField;
import io.hotverbs.wire.cm.CmKind;
import io.hotverbs.wire.cm.CmMessage;
import io.hotverbs.wire.cm.Rejection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The active side, which dials: it sends a REQ, and answers the REP with an RTU. */
final class ActiveCmId extends CmId {

    private final Endpoint self;
    private final int port;
    private final byte[] ownData;
    private QueuePairAttributes terms;
    private @Nullable PathProbe probe;

    ActiveCmId(SoftCm cm, Route route, QueuePair pair, int port, ConnectionOptions options) {
        super(cm, route);
        this.pair = pair;
        this.self = pair.endpoint();
        this.port = port;
        this.ownData = options.privateData();
        this.terms = options.attributes();
        this.timeout = options.timeout();
    }

    void start() {
        id = cm.add(this);
        request(cm.link.window() > 0 ? PathProbe.ASKS : 0);
    }

    private void request(long mark) {
        probe = null;
        transaction = mark | Integer.toUnsignedLong(id);
        repeat(CmMessages.request(transaction, self, peer(), port, terms).privateData(ownData), this::onUnanswered);
    }

    private boolean hasProbed() {
        return PathProbe.is(PathProbe.HAS_PROBED, transaction);
    }

    private void onEcho(CmMessage echo) {
        if (probe != null) {
            probe.onEcho(echo);
        } else if (!hasProbed()) {
            probe = new PathProbe(this, terms, found -> {
                terms = found;
                request(PathProbe.HAS_PROBED);
            });
            probe.nextRound();
        }
    }

    @Override
    protected String describePeer() {
        return peer() + " port " + port;
    }

    /** If the peer has rejected the MTU, the REQ is sent again with the next lower one. */
    @Override
    void onRejection(CmMessage rejection) {
        Optional<Mtu> lower = CmMessages.below(terms.get(QueuePairAttribute.PATH_MTU));
        if (isConnecting() && rejection.get(CmField.REJ_REASON) == Rejection.BAD_MTU && lower.isPresent()) {
            forget();
            terms = terms.with(QueuePairAttribute.PATH_MTU, lower.get());
            start();
        } else {
            super.onRejection(rejection);
        }
    }

    @Override
    void onSetUp(CmMessage reply) {
        if (reply.kind() == CmKind.ECHO && isConnecting()) {
            onEcho(reply);
        }
        if (reply.kind() != CmKind.REP) {
            return;
        }
        if (isConnecting()) {
            connect(reply);
        }
        // A repeated REP gets its RTU even after this side has sent a DREQ, since the peer is still waiting for it.
        if (peerId != 0) {
            send(CmMessages.answer(CmKind.RTU, reply));
        }
    }

    private void connect(CmMessage reply) {
        cm.link.setEcnCapable(peer(), hasProbed());
        peerQueuePair = reply.get(CmField.REP_QUEUE_PAIR);
        int reads =
                Math.min(terms.get(QueuePairAttribute.MAX_QP_RD_ATOMIC), reply.get(CmField.REP_RESPONDER_RESOURCES));
        try {
            // A CM message names the PSN that its sender expects, but an Endpoint names the one that it sends.
            requireNonNull(pair)
                    .connect(
                            new Endpoint(peer(), peerQueuePair, self.firstPsn(), self.mtu()),
                            terms.with(QueuePairAttribute.SQ_PSN, reply.get(CmField.REP_PSN))
                                    .with(QueuePairAttribute.RNR_RETRY, reply.get(CmField.REP_RNR_RETRIES))
                                    .with(QueuePairAttribute.MAX_QP_RD_ATOMIC, reads));
        } catch (VerbsException refusal) {
            send(CmMessages.rejection(reply, Rejection.BY_APPLICATION));
            fail(ConnectionState.DISCONNECTED, refusal.errno(), refusal.reason());
            return;
        }
        peerId = reply.get(CmField.SENDER_ID);
        peerData = reply.privateData();
        establish();
    }
}

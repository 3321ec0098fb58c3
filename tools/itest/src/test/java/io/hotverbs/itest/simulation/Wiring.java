package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.AddressHandle;
import io.hotverbs.verbs.Destination;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairAttribute;
import io.hotverbs.verbs.QueuePairAttributes;
import io.hotverbs.verbs.QueuePairType;
import java.util.List;

/** Creates and connects the two queue pairs of a connection, with random attributes. */
final class Wiring {
    private static final int PSNS = 1 << 24;
    private static final int QUEUE_KEY = 0x1234;

    private final Dice dice;
    private final Coverage coverage;

    Wiring(Dice dice, Coverage coverage) {
        this.dice = dice;
        this.coverage = coverage;
    }

    /** What the two ends of a flow must agree on. */
    private record Terms(int firstPsn, int readLimit) {}

    List<End> connect(Program.Connection connection) {
        Flow forward = connection.forward();
        Flow backward = connection.backward();
        QueuePair first = createPair(forward, backward);
        QueuePair second = createPair(backward, forward);
        Terms forwardTerms = chooseTerms(forward);
        Terms backwardTerms = chooseTerms(backward);
        return List.of(
                start(new End(forward, backward, first, second, coverage), second, forwardTerms, backwardTerms),
                start(new End(backward, forward, second, first, coverage), first, backwardTerms, forwardTerms));
    }

    private QueuePair createPair(Flow outgoing, Flow incoming) {
        int receiveDepth = incoming.isReliable() ? dice.oneOf(1, 4, 16) : Math.max(1, incoming.inbox.total());
        return outgoing.requester.createPair(
                outgoing.type,
                spec -> incoming.inbox.createPair(
                        spec.sendDepth(outgoing.depth)
                                .sendBuffers(outgoing.mostBuffers)
                                .inlineBytes(outgoing.inlineBytes),
                        receiveDepth));
    }

    private Terms chooseTerms(Flow flow) {
        return new Terms(
                dice.percent(70) ? PSNS - dice.between(1, 30) : dice.between(0, PSNS - 1),
                flow.requester.within(Limit.READS_IN_FLIGHT, dice.oneOf(1, 2, 4, 16)));
    }

    private End start(End end, QueuePair peer, Terms sending, Terms receiving) {
        Flow flow = end.outgoing;
        if (flow.type == QueuePairType.UD) {
            end.pair.activate(QUEUE_KEY);
            AddressHandle address = flow.requester.domain.createAddressHandle(1, flow.responder.device.gid());
            end.poster.addressDatagramsTo(new Destination(address, peer.number(), QUEUE_KEY));
        } else {
            end.pair.connect(peer.endpoint(), attributes(flow, sending, receiving));
        }
        if (flow.isReliable()) {
            flow.requester.link.network.fastPaths.watch(flow, end.pair.number(), peer.number());
        } else {
            // Nothing is sent again here, so the model can tell what arrives only if the receives come first.
            for (int left = end.incoming.inbox.total(); left > 0; left--) {
                Mismatch.require(end.incoming.inbox.postNext(), end.incoming, "its receive queue is full too early");
            }
        }
        return end;
    }

    private QueuePairAttributes attributes(Flow flow, Terms sending, Terms receiving) {
        QueuePairAttributes connected = QueuePairAttributes.NONE
                .with(QueuePairAttribute.PATH_MTU, flow.mtu)
                .with(QueuePairAttribute.SQ_PSN, sending.firstPsn)
                .with(QueuePairAttribute.RQ_PSN, receiving.firstPsn);
        if (!flow.isReliable()) {
            return connected;
        }
        return connected
                .with(QueuePairAttribute.MAX_QP_RD_ATOMIC, sending.readLimit)
                .with(QueuePairAttribute.MAX_DEST_RD_ATOMIC, receiving.readLimit)
                .with(QueuePairAttribute.TIMEOUT, Weather.TIMEOUT_CODE)
                .with(QueuePairAttribute.MIN_RNR_TIMER, dice.between(8, 16));
    }
}

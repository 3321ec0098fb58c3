package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Capability;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes the two flows of a connection as one story, in which a request waits only for earlier ones. So the keys that
 * one side hands to the other cannot deadlock the program.
 */
final class ConnectionWriter {
    private final Dice dice;
    private final int mostRequests;
    private final List<Direction> directions;
    private final List<Grant.Kind> grantKinds;

    /** A flow's writer, that of the flow which opens keys for it, and the latest such key. */
    private static final class Direction {
        final FlowWriter user;
        final FlowWriter owner;
        Grant grant;

        Direction(FlowWriter user, FlowWriter owner) {
            this.user = user;
            this.owner = owner;
        }

        boolean hasKey() {
            return grant != null && !grant.revoked;
        }
    }

    ConnectionWriter(Flow forward, Flow backward, Dice dice) {
        this.dice = dice;
        mostRequests = forward.target.span.length() > Scale.SEGMENT_BYTES ? 24 : 36;
        var forwardWriter = new FlowWriter(forward, dice);
        var backwardWriter = new FlowWriter(backward, dice);
        directions =
                List.of(new Direction(forwardWriter, backwardWriter), new Direction(backwardWriter, forwardWriter));
        grantKinds = Stream.of(Grant.Kind.values())
                .filter(kind -> forward.isReliable() && forward.requester.device.supports(kind.needs))
                .toList();
    }

    void write() {
        directions.forEach(direction -> direction.user.addTransfer(null));
        int keyPercentage = grantKinds.isEmpty() ? 0 : dice.oneOf(0, 10, 30);
        Flow any = directions.getFirst().user.flow;
        int rowPercentage = any.isReliable() && any.requester.link.acceptsBursts ? dice.oneOf(0, 5, 20) : 0;
        int forwardPercentage = dice.oneOf(10, 50, 90);
        for (int left = dice.between(2, mostRequests); left > 0; left--) {
            Direction direction = directions.get(dice.percent(forwardPercentage) ? 0 : 1);
            if (dice.percent(rowPercentage)) {
                direction.user.addShortSends(dice.between(2, 8));
            } else if (!dice.percent(keyPercentage)) {
                direction.user.addTransfer(direction.hasKey() && dice.percent(70) ? direction.grant : null);
            } else if (direction.hasKey()) {
                revokeKey(direction);
            } else {
                openKey(direction);
            }
        }
        if (dice.percent(25)) {
            endInFailure(dice.oneOf(directions));
        }
        directions.forEach(direction -> direction.user.finish());
    }

    private void openKey(Direction direction) {
        Span target = direction.user.flow.target.span;
        int skipped = dice.between(0, target.length() / 2 / Long.BYTES) * Long.BYTES;
        var grant = new Grant(
                dice.oneOf(grantKinds),
                new Span(target.offset() + skipped, dice.between(Long.BYTES, target.length() - skipped)));
        // The window or region may be the last key's, which must be gone first.
        grant.latest = direction.grant == null ? null : direction.grant.latest;
        grant.opening = direction.owner.addKeyChange(grant.kind.openedBy, grant, grant.span);
        direction.grant = grant;
    }

    private void revokeKey(Direction direction) {
        Grant grant = direction.grant;
        grant.revoked = true;
        if (grant.kind == Grant.Kind.TYPE_1_WINDOW) {
            direction.owner.addKeyChange(Verb.BIND, grant, new Span(grant.span.offset(), 0));
        } else if (dice.percent(50)) {
            direction.owner.addKeyChange(Verb.LOCAL_INVALIDATE, grant, grant.span);
        } else {
            direction.user.addRemoteInvalidation(grant);
        }
    }

    private void endInFailure(Direction direction) {
        Request doomed = direction.user.addDoomed(dice.oneOf(possibleMistakes(direction)), direction.grant);
        // The failure would cut the opposite flow off at a point that no model could name.
        doomed.follow(direction.owner.flow.requests.getLast());
        for (int left = dice.between(0, 4); left > 0; left--) {
            direction.user.addTransfer(null);
        }
    }

    private static List<Mistake> possibleMistakes(Direction direction) {
        Flow flow = direction.user.flow;
        return Stream.of(Mistake.values())
                .filter(mistake -> flow.isReliable() || !mistake.isRemote())
                .filter(mistake -> switch (mistake) {
                    case LOCAL_RANGE, REMOTE_RANGE, WRONG_KEY -> true;
                    case REVOKED_KEY -> direction.grant != null && direction.grant.revoked;
                    case MISALIGNED_ATOMIC -> flow.requester.device.supports(Capability.ATOMICS);
                    case SHORT_RECEIVE -> !flow.inbox.shared;
                })
                .toList();
    }
}

package io.hotverbs.core;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.swap.Candidate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.osgi.framework.Version;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a jar that has arrived to one device, and to the others when it has passed its probation there. It runs on the swap thread. */
final class Rollout {
    private static final Logger LOG = LoggerFactory.getLogger(Rollout.class);

    private final Collection<PublishedDevice> devices;
    private final BiPredicate<PublishedDevice, String> offer;
    private final TaskThread swapThread;

    /** The ids on probation, each with the lower versions that get their chance if it fails. */
    private final Map<String, List<String>> underWay = new HashMap<>();

    private final Set<String> held = new LinkedHashSet<>();

    /** {@code offer} moves a device to the jar with an id, if that suits it, and returns whether it did. */
    Rollout(Collection<PublishedDevice> devices, BiPredicate<PublishedDevice, String> offer, TaskThread swapThread) {
        this.devices = devices;
        this.offer = offer;
        this.swapThread = swapThread;
    }

    boolean isUnderWay(String id) {
        return underWay.containsKey(id);
    }

    /** Without {@code probation}, all devices get it at once. */
    void begin(String id, boolean probation) {
        if (probation) {
            begin(id);
        } else {
            offerToAll(id);
        }
    }

    private void begin(String id) {
        Optional<String> higher = underWay.keySet().stream()
                .filter(other -> supersedes(other, id))
                .findAny();
        if (higher.isPresent()) {
            requireNonNull(underWay.get(higher.get())).add(id);
            return;
        }
        for (PublishedDevice first : isUnderWay(id) ? List.<PublishedDevice>of() : busiestFirst()) {
            if (offer.test(first, id)) {
                underWay.put(id, new ArrayList<>());
                awaitProbation(first, id);
                return;
            }
        }
    }

    private void awaitProbation(PublishedDevice first, String id) {
        var _ = first.lastProbationsEnd().thenAccept(end -> swapThread.later(() -> goOn(first, id, end)));
    }

    /** Returns the ids that have stopped at their first device without having failed, and forgets them. */
    List<String> takeHeld() {
        List<String> ids = List.copyOf(held);
        held.clear();
        return ids;
    }

    private void offerToAll(String id) {
        for (PublishedDevice published : devices) {
            var _ = offer.test(published, id);
        }
    }

    private static boolean supersedes(String id, String other) {
        String[] ours = id.split(":", 2);
        String[] theirs = other.split(":", 2);
        return ours[0].equals(theirs[0]) && Version.valueOf(ours[1]).compareTo(Version.valueOf(theirs[1])) > 0;
    }

    /** An idle device would prove nothing. */
    private List<PublishedDevice> busiestFirst() {
        Map<PublishedDevice, Integer> pairs = new LinkedHashMap<>();
        devices.forEach(published -> pairs.put(published, published.device.queuePairCount()));
        return pairs.keySet().stream()
                .sorted(Comparator.comparingInt(published -> -pairs.getOrDefault(published, 0)))
                .toList();
    }

    private void goOn(PublishedDevice first, String id, Probation.End end) {
        boolean stillHasIt = first.device.status().source() instanceof Candidate current && current.has(id);
        // Its provider or extension has been exchanged, and the new probation is that of both.
        if (end == Probation.End.LEFT && stillHasIt && first.probation != null) {
            awaitProbation(first, id);
            return;
        }
        List<String> lower = requireNonNull(underWay.remove(id));
        switch (end) {
            case PASSED -> offerToAll(id);
            case CARD_REMOVED -> begin(id);
            case LEFT, IN_DOUBT -> {
                if (stillHasIt) {
                    LOG.warn(
                            "{} has not proved itself on {}, and goes to no other device until a rescan",
                            id,
                            first.name());
                    held.add(id);
                }
            }
        }
        lower.forEach(this::begin);
    }
}

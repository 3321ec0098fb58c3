package io.hotverbs.core;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.core.history.StoredProperties;
import io.hotverbs.core.monitor.Monitor;
import io.hotverbs.core.monitor.Reading;
import io.hotverbs.verbs.Counter;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.spi.CardIdentity;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;

/** Shows the devices to those who watch them, and remembers the cards whose going should raise an alert. */
final class Monitoring implements Monitor {
    private static final int MOST_DEPARTED = 100;

    private record Departed(DeviceInfo info, boolean isReal) {}

    /** Runs after a card has come or gone. */
    volatile Runnable onChange = () -> {};

    private final Map<String, PublishedDevice> devices;
    private final StoredProperties pins;

    /** By name, oldest first. */
    private final SequencedMap<String, Departed> departed = new LinkedHashMap<>();

    Monitoring(Map<String, PublishedDevice> devices, StoredProperties pins) {
        this.devices = devices;
        this.pins = pins;
    }

    synchronized void onAdded(PublishedDevice published) {
        departed.remove(published.name());
        onChange.run();
    }

    /** Takes a lost device off the list. */
    synchronized void remove(PublishedDevice published, boolean wasInUse) {
        boolean isReal = published.device.card().identity().flags().contains(CardIdentity.HARDWARE);
        if (isReal || wasInUse) {
            departed.put(published.name(), new Departed(published.info(null), isReal));
        }
        if (departed.size() > MOST_DEPARTED) {
            departed.pollFirstEntry();
        }
        devices.remove(published.name());
        onChange.run();
    }

    synchronized void forgetDeparted() {
        departed.clear();
        onChange.run();
    }

    @Override
    public synchronized List<DeviceInfo> devices() {
        Stream<DeviceInfo> present =
                devices.values().stream().map(published -> published.info(pins.get(published.name())));
        return Stream.concat(present, departed(true))
                .sorted(Comparator.comparing(DeviceInfo::name))
                .toList();
    }

    @Override
    public synchronized List<DeviceInfo> pulledInUse() {
        return departed(false).toList();
    }

    private Stream<DeviceInfo> departed(boolean real) {
        return departed.values().stream()
                .filter(card -> card.isReal() == real
                        && !devices.containsKey(card.info().name()))
                .map(Departed::info);
    }

    @Override
    public Optional<Reading> read(String device) {
        return Optional.ofNullable(devices.get(device))
                .map(published -> new Reading(
                        countersOf(published.device),
                        published.device.queuePairCount(),
                        published.probation != null,
                        requireNonNull(published.swaps.get()),
                        published.device.channelCounts()));
    }

    private static Map<Counter, Long> countersOf(ManagedDevice device) {
        try {
            return device.counters();
        } catch (VerbsException stuck) {
            return Map.of();
        }
    }
}

package io.hotverbs.itest.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The client's computer or the server's. A device that is lost is replaced, so there is always one to resume on. */
final class ChannelHost {
    /** The lost ones too. */
    final List<ChannelHub> hubs = new ArrayList<>();

    private final String name;
    private final Function<String, ChannelHub> newHub;
    private final Dice dice;

    /** {@code newHub} is given the name of a device. */
    ChannelHost(String name, Function<String, ChannelHub> newHub, Dice dice) {
        this.name = name;
        this.newHub = newHub;
        this.dice = dice;
        for (int left = dice.between(1, 2); left > 0; left--) {
            plugDevice();
        }
    }

    private void plugDevice() {
        hubs.add(newHub.apply(name + hubs.size()));
    }

    /** Mostly the first that is left, so that streams share it. */
    ChannelHub chooseHub() {
        List<ChannelHub> left = hubs.stream().filter(hub -> !hub.isLost()).toList();
        return dice.percent(60) ? left.getFirst() : dice.oneOf(left);
    }

    void lose(ChannelHub hub) {
        hub.simulated.lose();
        if (hubs.stream().allMatch(ChannelHub::isLost)) {
            plugDevice();
        }
    }

    @Override
    public String toString() {
        return name;
    }
}

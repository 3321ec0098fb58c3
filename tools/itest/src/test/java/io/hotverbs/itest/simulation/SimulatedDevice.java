package io.hotverbs.itest.simulation;

import static io.hotverbs.itest.simulation.Coverage.Event.SWAP;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.fabric.ModelledCard;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.SplittableRandom;

/** A device without a thread on the {@link Network}. Its provider is swapped after random packets. */
final class SimulatedDevice {
    private static final long VIRTUAL_ADDRESS = 1L << 40;

    final Device device;
    final SimulatedLink link;
    final ManagedDevice managed;

    private final DriverSource source;
    private final Dice dice;
    private final Coverage coverage;
    private final int mostPacketsBetweenSwaps;

    private Runnable recovery = () -> {};

    /** What the run has made of the device. Any other state is a failure. */
    private DeviceState intended = DeviceState.ACTIVE;

    /** {@code swapSpacing} multiplies the packets between two swaps, for runs with long messages. */
    SimulatedDevice(
            String name,
            Provider provider,
            CardIdentity identity,
            Scale scale,
            int swapSpacing,
            Network network,
            Dice dice,
            Coverage coverage) {
        this.dice = dice;
        this.coverage = coverage;
        link = network.plug(dice.oneOf(1, 2, 3, 3));
        managed = new ManagedDevice(
                new ModelledCard(name, identity, scale.cardOptions(dice), link),
                network::nowNs,
                new SplittableRandom(dice.word()),
                () -> {});
        source = new Unbundled(provider);
        mostPacketsBetweenSwaps = dice.oneOf(8, 40, 40, 200, 200, 100_000) * swapSpacing;
        loadDriver();
        device = managed.newHandle();
    }

    /** Returns where to register memory. The hfi1 model derives runs of physical pages from that, so a seed would not replay at the real address. */
    static long addressOf(MemorySegment memory) {
        return VIRTUAL_ADDRESS + memory.address() % Scale.PAGE_BYTES;
    }

    /** Does a swap if one is due and a round of work. Returns how far the clock may jump. */
    long step() {
        if (intended != DeviceState.ACTIVE) {
            return Long.MAX_VALUE;
        }
        if (link.isStalled()) {
            loadDriver();
            coverage.count(SWAP);
        }
        long idleNs = managed.step();
        if (hasFailed()) {
            recovery.run();
            return 0;
        }
        if (device.state() != DeviceState.ACTIVE) {
            throw new Mismatch(device.name(), managed.status().reason());
        }
        return link.isStalled() ? 0 : idleNs;
    }

    /** From now on, a driver that throws parks the device. After a {@link #step}, {@code recover} is to load the next. */
    void expectFaults(Runnable recover) {
        recovery = recover;
        managed.setRescuer(_ -> {}, Duration.ZERO);
    }

    boolean hasFailed() {
        return managed.isRecovering();
    }

    /** Takes the provider away until {@link #loadDriver}. */
    void park() {
        Mismatch.require(managed.handover().park(source), device.name(), "it cannot be parked");
        intended = DeviceState.PARKED;
    }

    void loadDriver() {
        Tripwire.with(false, () -> managed.handover().to(source));
        intended = DeviceState.ACTIVE;
        link.stallAfter(dice.between(1, mostPacketsBetweenSwaps));
    }

    void lose() {
        managed.shutDown("the simulation has unplugged it");
        intended = DeviceState.LOST;
    }

    private record Unbundled(Provider provider) implements DriverSource {
        @Override
        public String id() {
            return provider.getClass().getName();
        }

        @Override
        public String writes() {
            return id();
        }

        @Override
        public boolean isWithdrawn() {
            return false;
        }

        @Override
        public Driver attach(Card card, Host host) {
            return provider.attach(card, host);
        }
    }
}

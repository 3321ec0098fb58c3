package io.hotverbs.bench.gate;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.core.driver.DriverSource;
import io.hotverbs.fabric.ModelledCard;
import io.hotverbs.fabric.link.LocalSwitch;
import io.hotverbs.provider.sim.SimProvider;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.DriverQueuePair;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Provider;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** A pair of provider.sim that is connected to itself, both as a consumer sees it and as the core does. It has no thread. */
final class LoopbackQueuePair {
    final QueuePair pair;
    final CompletionQueue completions;
    final MemoryRegion region;
    final Driver driver;
    final DriverQueuePair driverPair;
    final DriverCompletionQueue driverQueue;

    private record Source(Provider provider) implements DriverSource {
        @Override
        public String id() {
            return "sim";
        }

        @Override
        public String writes() {
            return "sim.1";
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

    LoopbackQueuePair() {
        var card = new ModelledCard(
                "loop",
                new CardIdentity("sim", "0000:0001", "1.0.0", Set.of()),
                new LocalSwitch().plug(Gid.parse("fe80::1")));
        var device = new ManagedDevice(card, System::nanoTime, new SplittableRandom(1), () -> {});
        List<Driver> attached = new ArrayList<>();
        device.handover().to(new Source((itsCard, host) -> {
            attached.add(new SimProvider().attach(itsCard, host));
            return attached.getLast();
        }));
        Context context = device.newHandle().open();
        ProtectionDomain domain = context.createProtectionDomain();
        completions = context.createCompletionQueue(4);
        region = domain.allocate(4096, Access.LOCAL_WRITE);
        pair = domain.createQueuePair(QueuePairSpec.reliable(completions));
        pair.connect(pair.endpoint());
        driver = attached.getFirst();
        driverPair = behind(pair, "current", DriverQueuePair.class);
        driverQueue = behind(completions, "current", DriverCompletionQueue.class);
    }

    /** The core rightly gives these to nobody. */
    private static <T> T behind(Object handle, String getter, Class<T> type) {
        try {
            java.lang.reflect.Method method = handle.getClass().getDeclaredMethod(getter);
            method.setAccessible(true);
            return type.cast(method.invoke(handle));
        } catch (ReflectiveOperationException changed) {
            throw new LinkageError(getter, changed);
        }
    }
}

package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Sees the rings that the channel registers, which its API does not show, and refuses some as a full device would. */
final class RingWatch {
    record SeenRing(MemorySegment memory, boolean isInbound) {
        boolean isFreed() {
            return !memory.scope().isAlive();
        }
    }

    private final List<SeenRing> unclaimed = new ArrayList<>();
    private final Dice dice;
    private final Coverage coverage;
    private final int refusalPercentage;

    RingWatch(Dice dice, Coverage coverage) {
        this.dice = dice;
        this.coverage = coverage;
        refusalPercentage = dice.oneOf(0, 0, 0, 10);
    }

    ProtectionDomain around(ProtectionDomain domain) {
        return Proxies.of(
                ProtectionDomain.class,
                (_, method, arguments) -> method.getName().equals("register")
                        ? register(domain, (MemorySegment) arguments[0], (Access[]) arguments[1])
                        : Proxies.forward(domain, method, arguments));
    }

    private MemoryRegion register(ProtectionDomain domain, MemorySegment memory, Access[] access) {
        unclaimed.add(new SeenRing(memory, List.of(access).contains(Access.REMOTE_WRITE)));
        if (dice.percent(refusalPercentage)) {
            coverage.count(ChannelEvent.REGISTRATION_REFUSED);
            throw new VerbsException(Errno.ENOMEM, "the simulation refuses this region");
        }
        return domain.registerAt(SimulatedDevice.addressOf(memory), memory, access);
    }

    /** Hands over the rings that it has seen since the last call. */
    void moveTo(Collection<SeenRing> owner) {
        owner.addAll(unclaimed);
        unclaimed.clear();
    }
}

package io.hotverbs.core.handle;

import static io.hotverbs.verbs.Errno.EBUSY;

import io.hotverbs.core.memory.Key;
import io.hotverbs.core.memory.KeyTable;
import io.hotverbs.core.memory.Registration;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.DriverResources;
import io.hotverbs.verbs.spi.Mapping;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

sealed class RegionHandle extends Handle implements MemoryRegion permits FastRegionHandle {
    private static final Logger LOG = LoggerFactory.getLogger(RegionHandle.class);

    final Key key;

    private final @Nullable Arena ownArena;

    // Written under a gate.
    private volatile Mapping mapping = new Mapping(MemorySegment.NULL, 0);
    private volatile int keyValue;
    private volatile int remoteKey;

    RegionHandle(DomainHandle domain, Function<KeyTable, Key> addKey, @Nullable Arena ownArena, Capability... needs) {
        super(domain.context, List.of(domain), needs);
        this.ownArena = ownArena;
        this.key = addKey.apply(device.inventory.keys);
        this.keyValue = this.remoteKey = key.value();
    }

    static RegionHandle of(DomainHandle domain, Mapping mapping, int rights, @Nullable Arena ownArena) {
        var region = new RegionHandle(
                domain, keys -> keys.addRegion(domain.slot.limits(), domain.number, mapping, rights), ownArena);
        try {
            region.showMapped(
                    mapping, domain.device.onRealCard(card -> card.register(domain.resource(), mapping, rights)));
        } catch (VerbsException refusal) {
            region.destroy();
            throw refusal;
        }
        return region;
    }

    private void showMapped(Mapping memory, DriverResources.@Nullable Keyed real) {
        show(memory, key.value());
        if (real != null) {
            resource = real.resource();
            keyValue = real.localKey();
            remoteKey = real.remoteKey();
        }
    }

    /** Sets what the caller is told, which for a fast region is ahead of what its key allows. */
    final void show(Mapping memory, int value) {
        mapping = memory;
        keyValue = remoteKey = value;
    }

    @Override
    public final MemorySegment memory() {
        return mapping.memory();
    }

    @Override
    public final long length() {
        return memory().byteSize();
    }

    @Override
    public final long address() {
        return mapping.base();
    }

    @Override
    public final int localKey() {
        return keyValue;
    }

    @Override
    public final RemoteRegion remote() {
        return new RemoteRegion(address(), length(), remoteKey);
    }

    @Override
    public void reregister(ProtectionDomain domain, MemorySegment memory, Access... access) {
        slot.require(Capability.REREGISTRATION);
        DomainHandle target = context.own(domain, DomainHandle.class);
        int rights = Registration.check(memory, access);
        if (ownArena == null || !memory.scope().equals(ownArena.scope())) {
            Registration.requireLasting(device.card.name(), slot.limits(), memory);
        }
        control(() -> {
            obstacleToClosing().ifPresent(obstacle -> {
                throw new VerbsException(EBUSY, this + " cannot be changed; " + obstacle);
            });
            target.requireOpenAsArgument();
            boolean stays = memory.address() == memory().address();
            // A real card cannot keep a chosen address when the length changes, so the region gets the memory's own
            // address.
            boolean moves = !stays || (resource != null && memory.byteSize() != length());
            DriverResources.Keyed real = device.onRealCard(
                    card -> card.reregister(resource(), target.resource(), moves ? memory : null, rights));
            useInstead(List.of(target));
            key.moveToDomain(target.number);
            var moved = new Mapping(memory, moves ? memory.address() : address());
            key.map(moved, rights);
            showMapped(moved, real);
        });
    }

    @Override
    final Optional<String> obstacleToClosing() {
        return key.boundWindows() == 0
                ? Optional.empty()
                : Optional.of("unbind or close the " + key.boundWindows() + " windows on it first");
    }

    @Override
    final void destroy() {
        device.inventory.keys.remove(key);
    }

    @Override
    final void afterDestroy() {
        try {
            if (ownArena != null && resource == null) {
                ownArena.close();
            }
        } catch (IllegalStateException inUse) {
            LOG.warn("The memory of {} stays allocated, because it was closed during an I/O call on it", this, inUse);
        }
    }

    @Override
    public final String toString() {
        return "the region of " + length() + " bytes on " + device.card.name();
    }
}

package io.hotverbs.core.handle;

import io.hotverbs.core.driver.Fence;
import io.hotverbs.verbs.AddressHandle;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class AddressHandleImpl extends Handle implements AddressHandle {
    final int number;
    final int domain;
    private final Route route;

    private @Nullable Fence lastFence;
    private Route fenced;

    AddressHandleImpl(DomainHandle domain, int number, Route route) {
        super(domain.context, List.of(domain));
        this.number = number;
        this.domain = domain.number;
        this.route = this.fenced = route;
        resource = device.onRealCard(card -> card.createAddressHandle(domain.resource(), route));
    }

    /** It allocates only for a new driver. Address handles are used in one shard alone. */
    Route routeThrough(Fence fence) {
        if (!fence.equals(lastFence) && fence.enclosesLink()) {
            lastFence = fence;
            fenced = fence.around(route);
        }
        return fenced;
    }

    @Override
    public Gid destination() {
        return route.destination();
    }

    @Override
    void destroy() {
        device.inventory.addressHandles.remove(number);
    }

    @Override
    public String toString() {
        return "the address handle for " + destination() + " on " + device.card.name();
    }
}

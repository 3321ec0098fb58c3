package io.hotverbs.core.handle;

import io.hotverbs.verbs.AddressHandle;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.spi.Route;
import java.util.List;

final class AddressHandleImpl extends Handle implements AddressHandle {
    final int number;
    final int domain;
    final Route route;

    AddressHandleImpl(DomainHandle domain, int number, Route route) {
        super(domain.context, List.of(domain));
        this.number = number;
        this.domain = domain.number;
        this.route = route;
        resource = device.onRealCard(card -> card.createAddressHandle(domain.resource(), route));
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

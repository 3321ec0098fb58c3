package io.hotverbs.core.handle;

import io.hotverbs.core.memory.Key;
import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.MemoryWindow;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.DriverResources;
import java.util.List;

final class WindowHandle extends Handle implements MemoryWindow {
    final Key key;

    private final Type type;

    /** Written under the gate. */
    private volatile RemoteRegion lastPosted;

    WindowHandle(DomainHandle domain, Type type) {
        super(domain.context, List.of(domain), Capability.MEMORY_WINDOWS);
        this.type = type;
        this.key = device.inventory.keys.add(
                slot.limits(), type == Type.TYPE_1 ? Key.Kind.WINDOW_1 : Key.Kind.WINDOW_2, domain.number);
        try {
            DriverResources.Keyed real = device.onRealCard(card -> card.createWindow(domain.resource(), type));
            this.resource = real == null ? null : real.resource();
            this.lastPosted = new RemoteRegion(0, 0, real == null ? key.value() : real.remoteKey());
        } catch (VerbsException refusal) {
            destroy();
            throw refusal;
        }
    }

    void onBindPosted(RemoteRegion opened) {
        lastPosted = opened;
    }

    @Override
    public Type type() {
        return type;
    }

    @Override
    public RemoteRegion remote() {
        return lastPosted;
    }

    @Override
    void destroy() {
        device.inventory.keys.remove(key);
    }

    @Override
    public String toString() {
        return "a " + type + " window of " + device.card.name();
    }
}

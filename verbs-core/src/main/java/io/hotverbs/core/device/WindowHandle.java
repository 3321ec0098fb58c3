package io.hotverbs.core.device;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.MemoryWindow;
import io.hotverbs.verbs.RemoteRegion;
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
                device.limits(), type == Type.TYPE_1 ? Key.Kind.WINDOW_1 : Key.Kind.WINDOW_2, domain.number);
        this.lastPosted = new RemoteRegion(0, 0, key.value);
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

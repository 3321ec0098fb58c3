package io.hotverbs.conformance.rig;

import io.hotverbs.verbs.Device;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A spare card for the length of one check. */
public final class Spare implements AutoCloseable {

    /** What the kit's operator can do: plug in a spare card, and list the devices. */
    public record Source(Supplier<Spare> plug, Supplier<List<String>> deviceNames) {}

    private final Supplier<Device> device;
    private final @Nullable Runnable swap;
    private final Consumer<Boolean> link;
    private final Runnable pull;
    private boolean plugged = true;

    /** {@code swap} is null in a kit without swaps. */
    public Spare(Supplier<Device> device, @Nullable Runnable swap, Consumer<Boolean> link, Runnable pull) {
        this.device = device;
        this.swap = swap;
        this.link = link;
        this.pull = pull;
    }

    public Rig openRig() {
        return new Rig(device.get(), swap == null ? null : this::swapWhilePlugged, null);
    }

    private void swapWhilePlugged() {
        if (plugged && swap != null) {
            swap.run();
        }
    }

    public String name() {
        return device.get().name();
    }

    public void setLinkUp(boolean up) {
        link.accept(up);
    }

    public void unplug() {
        if (plugged) {
            plugged = false;
            pull.run();
        }
    }

    @Override
    public void close() {
        unplug();
    }
}

package io.hotverbs.core.device;

import static io.hotverbs.verbs.Errno.EINVAL;
import static io.hotverbs.verbs.Errno.EOVERFLOW;
import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Capability;
import io.hotverbs.verbs.CompletionHandler;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionQueueSpec;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.spi.CompletionEntry;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.DriverCompletionQueue;
import io.hotverbs.verbs.spi.DriverObject;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

final class CompletionQueueHandle extends DriverHandle implements CompletionQueue {
    final int number;

    private final @Nullable ChannelHandle channel;
    private final @Nullable Object attachment;
    private final int vector;
    private int askedCapacity;
    private volatile int capacity;
    private @Nullable DriverCompletionQueue queue;

    /** Whether the channel holds an event of this queue that nobody has taken. */
    final AtomicBoolean eventPending = new AtomicBoolean();

    private boolean armed;
    private boolean polledWhileParked;

    /** One for each poll that has been under way at the same time, from other threads or from within a handler. */
    private Tray[] trays = {};

    CompletionQueueHandle(
            ContextHandle context, int number, CompletionQueueSpec spec, @Nullable ChannelHandle channel) {
        super(context, channel == null ? List.of() : List.of(channel));
        Limits.requireRange(
                "the completion vector",
                spec.vector(),
                0,
                Math.max(0, device.limits().get(Limit.COMPLETION_VECTORS) - 1));
        this.number = number;
        this.channel = channel;
        this.vector = spec.vector();
        this.attachment = spec.attachment();
        this.askedCapacity = spec.capacity();
        DriverCompletionQueue created = device.ask(() -> recreate(requireNonNull(device.driver()), device.limits()));
        this.capacity = device.ask(created::capacity);
        this.queue = created;
    }

    @Override
    public int capacity() {
        return capacity;
    }

    @Override
    public int poll(int max, CompletionHandler handler) {
        Limits.requireRange("max", max, 0, Long.MAX_VALUE);
        Tray tray;
        device.gate.lock();
        try {
            tray = fillTray(max);
        } finally {
            device.gate.unlock();
        }
        return tray == null ? 0 : tray.serve(max, handler);
    }

    private @Nullable Tray fillTray(int max) {
        DriverCompletionQueue current = queue;
        if (current == null || max == 0) {
            requireUsable();
            polledWhileParked |= current == null;
            return null;
        }
        Tray tray = trays.length == 1 && trays[0].isFree() ? trays[0] : freeTray();
        int count = tray.leftovers();
        if (count == 0) {
            count = fetch(current, tray.entries, Math.min(max, tray.entries.length));
            tray.filled(Math.max(count, 0));
        }
        if (count == DriverCompletionQueue.OVERRUN) {
            throw new VerbsException(
                    EOVERFLOW, this + " was overrun: more than its " + capacity + " completions were left unpolled");
        }
        return count == 0 ? null : tray.take();
    }

    private int fetch(DriverCompletionQueue current, CompletionEntry[] entries, int max) {
        try {
            int count = current.poll(entries, max);
            return count == 0 && device.drive() > 0 ? current.poll(entries, max) : count;
        } catch (RuntimeException | Error failure) {
            throw device.driverFailed(failure);
        }
    }

    /** One with leftovers comes first, since those are older than anything in the queue. */
    private Tray freeTray() {
        Tray free = null;
        for (Tray tray : trays) {
            if (tray.isFree() && (free == null || tray.leftovers() > 0)) {
                free = tray;
            }
        }
        if (free == null) {
            free = new Tray(capacity);
            trays = Arrays.copyOf(trays, trays.length + 1);
            trays[trays.length - 1] = free;
        }
        return free;
    }

    @Override
    public @Nullable Object attachment() {
        return attachment;
    }

    @Override
    public void arm() {
        arm(false);
    }

    @Override
    public void armSolicited() {
        arm(true);
    }

    /** Arming is part of a consumer's loop, so it takes the gate alone unless it must wait for a driver. */
    private void arm(boolean solicitedOnly) {
        device.require(Capability.COMPLETION_CHANNELS);
        if (channel == null) {
            throw new VerbsException(EINVAL, this + " has no channel to be armed for");
        }
        while (!tryArm(solicitedOnly)) {
            device.awaitDriver();
        }
    }

    private boolean tryArm(boolean solicitedOnly) {
        device.gate.lock();
        try {
            requireUsable();
            DriverCompletionQueue current = queue;
            try {
                if (current != null) {
                    current.arm(solicitedOnly);
                    armed = true;
                }
                return current != null;
            } catch (RuntimeException | Error failure) {
                throw device.driverFailed(failure);
            }
        } finally {
            device.gate.unlock();
        }
    }

    void notifyChannel() {
        armed = false;
        requireNonNull(channel).add(this);
    }

    @Override
    public void resize(int newCapacity) {
        control(() -> {
            device.require(Capability.COMPLETION_QUEUE_RESIZE);
            requireCapacity(device.limits(), newCapacity);
            DriverCompletionQueue current = requireNonNull(queue);
            device.tell(() -> current.resize(newCapacity));
            askedCapacity = newCapacity;
            capacity = device.ask(current::capacity);
        });
    }

    private static void requireCapacity(Limits limits, int asked) {
        limits.require("a completion queue's capacity", asked, 1, Limit.COMPLETION_QUEUE_CAPACITY);
    }

    @Override
    DriverCompletionQueue recreate(Driver driver, Limits limits) {
        requireCapacity(limits, askedCapacity);
        return driver.createCompletionQueue(number, askedCapacity, vector, rings);
    }

    @Override
    void repoint(@Nullable DriverObject object) {
        queue = (DriverCompletionQueue) object;
        // A consumer that armed and then found the parked queue empty may be asleep on entries from before.
        if (object != null && polledWhileParked) {
            polledWhileParked = false;
            if (armed) {
                requireNonNull(channel).add(this);
            }
        }
    }

    @Override
    @Nullable
    DriverObject current() {
        return queue;
    }

    @Override
    void unlist() {
        device.inventory.completionQueues.remove(number);
    }

    @Override
    public String toString() {
        return "completion queue " + number + " of " + device.card.name();
    }
}

package io.hotverbs.core.handle;

import static java.util.Objects.requireNonNull;

import io.hotverbs.core.driver.Fence;
import io.hotverbs.core.memory.KeyCache;
import io.hotverbs.core.progress.Shard;
import io.hotverbs.verbs.AsyncEvent;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Mapping;
import io.hotverbs.verbs.spi.Resource;
import io.hotverbs.verbs.spi.Rings;
import io.hotverbs.verbs.spi.Route;
import io.hotverbs.verbs.spi.WorkRequest;
import org.jspecify.annotations.Nullable;

/** The core, as the driver of one shard sees it. */
public final class ShardHost implements Host {
    private final Inventory inventory;
    private final Shard shard;
    private final KeyCache keys;
    private final Fence fence;
    private final Rings cardMemory;
    private final @Nullable String format;

    /** {@code format} is that of the rings which the driver finds, or null if it finds none. */
    public ShardHost(Inventory inventory, Shard shard, Fence fence, Rings cardMemory, @Nullable String format) {
        this.fence = fence;
        this.cardMemory = cardMemory;
        this.format = format;
        this.inventory = inventory;
        this.shard = shard;
        this.keys = new KeyCache(inventory.keys, shard::holdChangingKeys);
    }

    @Override
    public @Nullable Mapping translate(int key, int domain, int queuePair, long address, long length, int access) {
        fence.requireOpen();
        return keys.translate(key, domain, queuePair, address, length, access);
    }

    @Override
    public boolean invalidate(int key, int domain, int queuePair) {
        fence.requireOpen();
        shard.holdChangingKeys();
        return inventory.keys.invalidateForPeer(key, domain, queuePair);
    }

    @Override
    public CompletionStatus changeKey(WorkRequest request, int domain, int queuePair) {
        fence.requireOpen();
        shard.holdChangingKeys();
        return inventory.keys.change(request, domain, queuePair);
    }

    @Override
    public long nowNs() {
        return shard.clockNs.getAsLong();
    }

    @Override
    public @Nullable Route route(int addressHandle) {
        AddressHandleImpl handle = inventory.addressHandles.get(addressHandle);
        return handle == null ? null : handle.routeThrough(fence);
    }

    @Override
    public Resource domainResource(int domain) {
        return requireNonNull(inventory.domains.get(domain)).resource();
    }

    @Override
    public @Nullable Resource addressResource(int addressHandle) {
        AddressHandleImpl handle = inventory.addressHandles.get(addressHandle);
        return handle == null ? null : handle.resource;
    }

    @Override
    public void raise(AsyncEvent.Type event, int number) {
        fence.requireOpen();
        inventory.raise(event, number);
    }

    @Override
    public void notifyCompletion(int completionQueue) {
        fence.requireOpen();
        CompletionQueueHandle queue = inventory.completionQueues.get(completionQueue);
        if (queue != null) {
            queue.notifyChannel();
        }
    }

    @Override
    public long[] counters() {
        return shard.counts.values;
    }

    @Override
    public Rings cardMemory() {
        return cardMemory;
    }

    @Override
    public @Nullable String format() {
        return format;
    }
}

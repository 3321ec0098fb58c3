package io.hotverbs.examples.store;

import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.SendFlags;
import io.hotverbs.verbs.VerbsException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Looks keys up in a {@link StoreServer}'s memory. Any number of threads can share it. */
public final class StoreClient implements AutoCloseable {
    private static final int READS = 16;

    private final Context context;
    private final CompletionQueue completions;
    private final QueuePair pair;
    private final BufferPool pool;
    private final RemoteRegion table;

    /** How each buffer's READ has ended. A thread may poll another's completion. */
    private final AtomicReferenceArray<@Nullable CompletionStatus> outcomes = new AtomicReferenceArray<>(READS);

    public StoreClient(Device device, Gid server) throws InterruptedException {
        context = device.open();
        try {
            ProtectionDomain domain = context.createProtectionDomain();
            completions = context.createCompletionQueue(READS);
            pool = new BufferPool(domain, READS, Slot.BYTES);
            pair = domain.createQueuePair(QueuePairSpec.reliable(completions).sendDepth(READS));
            Connection connection = context.dial(pair, server, StoreServer.PORT).awaitEstablished();
            ByteBuffer where = ByteBuffer.wrap(connection.privateData());
            table = new RemoteRegion(where.getLong(), where.getLong(), where.getInt());
        } catch (VerbsException | InterruptedException failure) {
            context.close();
            throw failure;
        }
    }

    public Optional<String> get(String key) throws InterruptedException {
        for (int attempt = 0; attempt < table.length() / Slot.BYTES; attempt++) {
            Slot slot = fetch(Slot.offsetOf(key, attempt, table.length()));
            if (slot.equals(Slot.EMPTY)) {
                break;
            }
            if (slot.key().equals(key)) {
                return Optional.of(slot.value());
            }
        }
        return Optional.empty();
    }

    private Slot fetch(long offset) throws InterruptedException {
        try (BufferPool.Buffer buffer = pool.borrow()) {
            Optional<Slot> slot;
            do {
                read(offset, buffer);
                slot = Slot.readFrom(buffer.memory());
            } while (slot.isEmpty());
            return slot.get();
        }
    }

    private void read(long offset, BufferPool.Buffer buffer) {
        while (!pair.read(
                buffer.index(), pool.region, buffer.offset(), Slot.BYTES, table, offset, SendFlags.SIGNALED)) {
            Thread.onSpinWait();
        }
        CompletionStatus status;
        while ((status = outcomes.getAndSet(buffer.index(), null)) == null) {
            if (completions.poll(READS, done -> outcomes.set((int) done.id(), done.status())) == 0) {
                Thread.onSpinWait();
            }
        }
        if (status != CompletionStatus.SUCCESS) {
            throw new VerbsException(Errno.EIO, "a READ has ended with " + status);
        }
    }

    @Override
    public void close() {
        context.close();
    }
}

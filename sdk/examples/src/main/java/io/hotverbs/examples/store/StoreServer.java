package io.hotverbs.examples.store;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionQueue;
import io.hotverbs.verbs.Connection;
import io.hotverbs.verbs.ConnectionOptions;
import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.Context;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.MemoryRegion;
import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import io.hotverbs.verbs.QueuePairSpec;
import io.hotverbs.verbs.RemoteRegion;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A hash table in registered memory. Once a client is connected, its lookups cost this side no work at all. */
public final class StoreServer implements AutoCloseable {
    static final int PORT = 7011;

    private final Context context;
    private final ProtectionDomain domain;
    private final CompletionQueue unused;
    private final MemoryRegion table;
    private final Map<Connection, QueuePair> clients = new HashMap<>();

    public StoreServer(Device device, int slots) {
        context = device.open();
        domain = context.createProtectionDomain();
        unused = context.createCompletionQueue(1);
        table = domain.allocate((long) slots * Slot.BYTES, Access.REMOTE_READ);
        table.memory()
                .elements(MemoryLayout.sequenceLayout(Slot.BYTES, JAVA_BYTE))
                .forEach(Slot.EMPTY::writeTo);
        Listener listener = context.listen(PORT);
        Thread.ofVirtual().start(() -> admitAll(listener));
    }

    public synchronized void put(String key, String value) {
        if (key.isEmpty()) {
            throw new IllegalArgumentException("a key cannot be empty");
        }
        for (int attempt = 0; attempt < table.length() / Slot.BYTES; attempt++) {
            MemorySegment place = table.memory().asSlice(Slot.offsetOf(key, attempt, table.length()), Slot.BYTES);
            Slot found = Slot.readFrom(place).orElseThrow();
            if (found.equals(Slot.EMPTY) || found.key().equals(key)) {
                new Slot(key, value).writeTo(place);
                return;
            }
        }
        throw new IllegalStateException("the store is full");
    }

    private void admitAll(Listener listener) {
        try {
            while (true) {
                listener.await(Duration.ofSeconds(1)).ifPresent(this::admit);
                dismissThoseWhoLeft();
            }
        } catch (VerbsException | InterruptedException closed) {
            // The context is closed, or the device lost.
        }
    }

    private void admit(ConnectionRequest request) {
        QueuePair pair = domain.createQueuePair(QueuePairSpec.reliable(unused));
        RemoteRegion remote = table.remote();
        byte[] where = ByteBuffer.allocate(20)
                .putLong(remote.address())
                .putLong(remote.length())
                .putInt(remote.key())
                .array();
        try {
            clients.put(request.accept(pair, ConnectionOptions.DEFAULT.withPrivateData(where)), pair);
        } catch (VerbsException clientIsGone) {
            pair.close();
        }
    }

    private void dismissThoseWhoLeft() throws InterruptedException {
        for (Connection connection : List.copyOf(clients.keySet())) {
            if (connection.awaitEnd(Duration.ZERO)) {
                connection.close();
                requireNonNull(clients.remove(connection)).close();
            }
        }
    }

    @Override
    public void close() {
        context.close();
    }
}

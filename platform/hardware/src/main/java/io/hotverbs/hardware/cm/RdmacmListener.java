package io.hotverbs.hardware.cm;

import io.hotverbs.verbs.ConnectionRequest;
import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.Listener;
import io.hotverbs.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Listens on each address of one port, and not on all of the host's, so that other cards can have the same port number. */
final class RdmacmListener implements Listener {
    private final EventChannel channel;
    private final int backlog;
    private final List<EventChannel.NativeId> ids = new CopyOnWriteArrayList<>();

    /** The requests that nobody has taken. An empty entry says that the listener is closed. */
    private final BlockingQueue<Optional<ConnectionRequest>> untaken = new LinkedBlockingQueue<>();

    private int port;

    // These two belong to the channel's thread.
    private int halfOpen;
    private boolean closed;

    RdmacmListener(EventChannel channel, List<InetAddress> addresses, int wantedPort, int backlog) {
        this.channel = channel;
        this.backlog = backlog;
        this.port = wantedPort;
        for (InetAddress address : addresses) {
            try {
                listenOn(address);
            } catch (VerbsException refusal) {
                // A further address may be one that Linux is still checking, or does not use for RDMA.
                if (ids.size() == 1 || refusal.errno() != Errno.EADDRNOTAVAIL) {
                    close();
                    throw new VerbsException(
                            refusal.errno(),
                            "cannot listen on " + Gid.of(address) + " port " + port + ": " + refusal.reason(),
                            refusal);
                }
            }
        }
    }

    private void listenOn(InetAddress address) {
        EventChannel.NativeId id = channel.newId(_ -> {});
        id.handler = event -> {
            if (event.kind() == CmEvent.Kind.DEVICE_REMOVAL) {
                id.destroy();
            } else {
                onRequest(event);
            }
        };
        ids.add(id);
        try (Arena arena = Arena.ofConfined()) {
            id.run(Rdmacm.BIND, SocketAddresses.ofIp(arena, Gid.of(address), port, address));
        }
        id.run(Rdmacm.LISTEN, backlog);
        port = id.use(bound -> SocketAddresses.portOf(Rdmacm.ID_SOURCE.addressIn(bound)));
    }

    private void onRequest(CmEvent event) {
        channel.idOf(event).map(id -> new PassiveRdmacmId(channel, id, event)).ifPresent(cmId -> {
            if (closed || halfOpen >= backlog) {
                cmId.reject();
                return;
            }
            halfOpen++;
            untaken.add(Optional.of(cmId));
            cmId.whenSettled(() -> {
                halfOpen--;
                untaken.remove(Optional.of(cmId));
            });
        });
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public Optional<ConnectionRequest> await(Duration timeout) throws InterruptedException {
        Optional<ConnectionRequest> next = untaken.poll(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        if (Optional.empty().equals(next)) {
            untaken.add(Optional.empty());
        }
        return Objects.requireNonNullElse(next, Optional.empty());
    }

    @Override
    public void close() {
        ids.forEach(EventChannel.NativeId::destroy);
        untaken.add(Optional.empty());
        channel.later(() -> {
            closed = true;
            untaken.forEach(left -> left.ifPresent(ConnectionRequest::reject));
        });
    }
}

package io.hotverbs.fabric.link;

import static io.hotverbs.verbs.Errno.EEXIST;
import static io.hotverbs.verbs.Errno.EHOSTUNREACH;
import static io.hotverbs.verbs.Errno.EINTR;
import static io.hotverbs.verbs.Errno.EIO;
import static io.hotverbs.verbs.Errno.ENOMEM;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.InterruptLine;
import io.hotverbs.verbs.internal.PlainText;
import io.hotverbs.verbs.internal.Reasons;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.attribute.UserPrincipal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins a card to those of the same user's other processes. Packets go through mapped lanes. Beside each lane runs a
 * Unix socket, which carries the {@link Handshake}, a byte to wake a sleeping receiver, and, by closing, the news of a death.
 */
public final class SharedMemoryPort implements Medium {
    private static final Logger LOG = LoggerFactory.getLogger(SharedMemoryPort.class);

    private final Rendezvous rendezvous;
    private final LaneLink link;
    private final UserPrincipal user;
    private final SocketWatcher watcher;
    private final Doorbells doorbells = new Doorbells();

    /** The watcher's thread has these. */
    private ServerSocketChannel listener;

    /** Is given up to accept and refuse a peer when the process has no other descriptor. */
    private @Nullable SocketChannel spare;

    private boolean isUnreachable;
    private boolean isClosed;

    private SharedMemoryPort(Rendezvous rendezvous, LaneLink link) {
        this.rendezvous = rendezvous;
        this.link = link;
        rendezvous.sweep();
        try {
            doorbells.open(link.queueCount());
            listener = listen();
            user = Files.getOwner(rendezvous.socketOf(link.address()));
            keepSpare();
            watcher = new SocketWatcher("hotverbs-shm-" + link.address(), listener.provider(), this::sweep);
            watcher.watch(listener, SelectionKey.OP_ACCEPT, this::accept);
        } catch (FileAlreadyExistsException taken) {
            doorbells.close();
            throw new VerbsException(EEXIST, "another card on the shm link has the address " + link.address(), taken);
        } catch (IOException failure) {
            doorbells.close();
            throw new VerbsException(EIO, "cannot open the shm link: " + Reasons.of(failure), failure);
        }
    }

    /** Returns a new link that reaches every card at the rendezvous, or throws {@code EEXIST} if the address is taken. */
    public static LaneLink plug(Rendezvous rendezvous, Gid address, int queues) {
        return new LaneLink("shm", address, queues, link -> new SharedMemoryPort(rendezvous, link));
    }

    private ServerSocketChannel listen() throws IOException {
        ServerSocketChannel opened = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            rendezvous.listen(opened, link.address());
            return opened;
        } catch (IOException failure) {
            opened.close();
            throw failure;
        }
    }

    private void keepSpare() throws IOException {
        if (spare == null) {
            spare = SocketChannel.open(StandardProtocolFamily.UNIX);
        }
    }

    /** A cleaner may delete the socket, as systemd does when its user logs out. */
    private synchronized void sweep() {
        doorbells.sweep();
        try {
            if (!isClosed && Files.notExists(rendezvous.socketOf(link.address()))) {
                try (var _ = listener) {
                    listener = listen();
                }
                watcher.watch(listener, SelectionKey.OP_ACCEPT, this::accept);
                LOG.warn("The socket of {} had been deleted, and is back", link.address());
            }
            isUnreachable = false;
        } catch (IOException failure) {
            if (!isUnreachable) {
                LOG.error(
                        "{} has lost its socket, and no new peer can reach it: {}",
                        link.address(),
                        PlainText.of(Reasons.of(failure)));
            }
            isUnreachable = true;
        }
    }

    @Override
    public TxLane openLane(LaneQueue from, LaneAddress to) {
        if (!Files.exists(rendezvous.socketOf(to.card()))) {
            throw Medium.noSuchCard("shm", to.card(), rendezvous.cards());
        }
        String failed = "cannot reach " + to.card() + " on the shm link: ";
        try {
            SocketChannel socket = needingDescriptor(() -> SocketChannel.open(StandardProtocolFamily.UNIX));
            try {
                return connect(socket, from, to);
            } catch (IOException | VerbsException failure) {
                socket.close();
                throw failure;
            } finally {
                Files.deleteIfExists(rendezvous.laneOf(link.address()));
            }
        } catch (VerbsException refusal) {
            throw new VerbsException(refusal.errno(), failed + refusal.reason(), refusal);
        } catch (IOException failure) {
            throw new VerbsException(
                    failure instanceof ClosedByInterruptException ? EINTR : EHOSTUNREACH,
                    failed + Reasons.of(failure),
                    failure);
        }
    }

    private interface Opener<T> {
        T open() throws IOException;
    }

    private static <T> T needingDescriptor(Opener<T> opener) {
        try {
            return opener.open();
        } catch (IOException exhausted) {
            throw new VerbsException(ENOMEM, Reasons.of(exhausted), exhausted);
        }
    }

    private TxLane connect(SocketChannel socket, LaneQueue from, LaneAddress to) throws IOException {
        // Never blocking, so that neither a stuck peer nor the caller's interrupt flag can harm it.
        socket.configureBlocking(false);
        socket.connect(UnixDomainSocketAddress.of(rendezvous.socketOf(to.card())));
        Rendezvous.requireSameUser(socket, user);
        Lane lane = rendezvous.createLane(link.address());
        int peerQueues;
        try (Selector selector = needingDescriptor(socket.provider()::openSelector)) {
            peerQueues = Handshake.greet(socket, selector, link.address(), to.queue());
        } catch (IOException | VerbsException failure) {
            lane.leave();
            throw failure;
        }
        ByteBuffer oneByte = ByteBuffer.allocateDirect(1);
        var tx = new TxLane(from, to.card(), peerQueues, lane, () -> ring(socket, oneByte));
        // After its welcome, a receiver speaks only as it closes.
        watcher.watch(socket, SelectionKey.OP_READ, () -> {
            tx.refusal = Handshake.lastWord(socket);
            socket.close();
            from.onReceiverGone(tx);
            rendezvous.sweep();
        });
        return tx;
    }

    private static void ring(SocketChannel socket, ByteBuffer oneByte) {
        try {
            socket.write(oneByte.clear());
        } catch (IOException gone) {
            LOG.debug("The receiver has gone, which the watcher will report", gone);
        }
    }

    private void accept() throws IOException {
        SocketChannel socket;
        try {
            keepSpare();
            socket = listener.accept();
        } catch (IOException exhausted) {
            refuseNext(new VerbsException(ENOMEM, Reasons.of(exhausted)));
            return;
        }
        if (socket != null) {
            watcher.watch(socket, SelectionKey.OP_READ, new Greeter(socket));
        }
    }

    private void refuseNext(VerbsException why) throws IOException {
        try (var _ = spare) {
            spare = null;
        }
        try (SocketChannel socket = listener.accept()) {
            if (socket != null) {
                turnAway(socket, why);
            }
        } catch (IOException stillExhausted) {
            LOG.warn("{} cannot even refuse a peer: {}", link.address(), PlainText.of(why.reason()));
            watcher.rest(listener);
            return;
        }
        keepSpare();
    }

    private void turnAway(SocketChannel socket, VerbsException why) {
        LOG.warn("{} has refused a peer: {}", link.address(), PlainText.of(why.reason()));
        Handshake.refuse(socket, why);
    }

    @Override
    public void refuse(Gid source, VerbsException why) {
        doorbells.hangUp(source, socket -> Handshake.refuse(socket, why));
    }

    @Override
    public InterruptLine line(int index) {
        return doorbells.line(index);
    }

    @Override
    public void close() {
        synchronized (this) {
            isClosed = true;
        }
        try {
            Files.deleteIfExists(rendezvous.socketOf(link.address()));
        } catch (IOException failure) {
            LOG.warn("Cannot delete the socket of {}: {}", link.address(), PlainText.of(failure));
        }
        watcher.close();
        try (var _ = spare) {
            doorbells.close();
        } catch (IOException failure) {
            LOG.debug("Cannot close an unused socket", failure);
        }
        rendezvous.sweep();
    }

    /** Reads the greeting of a card that wants to send to this one, and then hands its socket to the {@link Doorbells}. */
    private final class Greeter implements SocketWatcher.Reaction {
        private final SocketChannel socket;
        private final ByteBuffer received = ByteBuffer.allocate(Handshake.GREETING_BYTES);

        Greeter(SocketChannel socket) {
            this.socket = socket;
        }

        @Override
        public void onReady() throws IOException {
            try {
                if (socket.read(received) < 0) {
                    socket.close();
                } else if (!received.hasRemaining()) {
                    welcome();
                }
            } catch (VerbsException refusal) {
                turnAway(socket, refusal);
                socket.close();
            } catch (IOException failure) {
                socket.close();
                throw failure;
            }
        }

        private void welcome() throws IOException {
            Rendezvous.requireSameUser(socket, user);
            int queue = received.flip().getChar();
            int protocol = received.getChar();
            if (protocol != Handshake.PROTOCOL) {
                throw new VerbsException(
                        EHOSTUNREACH,
                        "the sender speaks shm protocol " + protocol + ", and the receiver " + Handshake.PROTOCOL);
            }
            if (queue >= link.queueCount()) {
                throw new VerbsException(
                        EHOSTUNREACH,
                        "the sender asks for queue " + queue + ", and the receiver has " + link.queueCount());
            }
            var source = new Gid(received.getLong(), received.getLong());
            Lane lane = rendezvous.openLane(source);
            lane.beat(Standstill.nowMs());
            RxLane rx = link.addRxLane(source, queue, lane);
            watcher.forget(socket);
            doorbells.add(socket, queue, rx);
            socket.write(ByteBuffer.wrap(new byte[] {(byte) link.queueCount()}));
        }
    }
}

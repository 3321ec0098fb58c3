package io.hotverbs.fabric.link;

import static io.hotverbs.verbs.Errno.EEXIST;
import static io.hotverbs.verbs.Errno.EHOSTUNREACH;
import static io.hotverbs.verbs.Errno.EIO;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.InterruptLine;
import io.hotverbs.verbs.internal.MultiQueueLink;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.attribute.UserPrincipal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins a card to those of the same user's other processes. Packets go through mapped lanes. Beside each lane runs a
 * Unix socket, which carries the greeting, a byte to wake a sleeping receiver, and, by closing, the news of a death.
 */
public final class SharedMemoryPort implements Medium {
    private static final Logger LOG = LoggerFactory.getLogger(SharedMemoryPort.class);
    private static final long WELCOME_DEADLINE_MS = 5000;

    /**
     * Names the lane layout. The greeting is the receiver's queue and this number, 16 bits each, and the sender's address. The welcome is
     * one byte, the receiver's number of queues.
     */
    private static final short PROTOCOL = 1;

    private static final int GREETING_BYTES = Integer.BYTES + 2 * Long.BYTES;

    private final Rendezvous rendezvous;
    private final LaneLink link;
    private final UserPrincipal user;
    private final SocketWatcher watcher;
    private final Doorbells doorbells = new Doorbells();

    private SharedMemoryPort(Rendezvous rendezvous, LaneLink link) {
        this.rendezvous = rendezvous;
        this.link = link;
        rendezvous.sweep();
        try {
            doorbells.open(link.queueCount());
            ServerSocketChannel listener = listen();
            user = Files.getOwner(rendezvous.socketOf(link.address()));
            watcher = new SocketWatcher("hotverbs-shm-" + link.address(), listener.provider(), doorbells::sweep);
            watcher.watch(listener, SelectionKey.OP_ACCEPT, () -> accept(listener));
        } catch (FileAlreadyExistsException taken) {
            doorbells.close();
            throw new VerbsException(EEXIST, "another card on the shm link has the address " + link.address(), taken);
        } catch (IOException failure) {
            doorbells.close();
            throw new VerbsException(EIO, "cannot open the shm link: " + failure, failure);
        }
    }

    /** Returns a new link that reaches every card at the rendezvous, or throws {@code EEXIST} if the address is taken. */
    public static LaneLink plug(Rendezvous rendezvous, Gid address, int queues) {
        return new LaneLink("shm", address, queues, link -> new SharedMemoryPort(rendezvous, link));
    }

    private ServerSocketChannel listen() throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            rendezvous.listen(listener, link.address());
            return listener;
        } catch (IOException failure) {
            listener.close();
            throw failure;
        }
    }

    @Override
    public TxLane openLane(LaneQueue from, LaneAddress to) {
        Gid destination = to.card();
        if (!Files.exists(rendezvous.socketOf(destination))) {
            throw new VerbsException(EHOSTUNREACH, "no card on the shm link has the address " + destination);
        }
        try {
            SocketChannel socket = SocketChannel.open(StandardProtocolFamily.UNIX);
            try {
                return connect(socket, from, to);
            } catch (IOException failure) {
                socket.close();
                throw failure;
            } finally {
                Files.deleteIfExists(rendezvous.laneOf(link.address()));
            }
        } catch (IOException failure) {
            throw new VerbsException(
                    EHOSTUNREACH, "cannot reach " + destination + " on the shm link: " + failure.getMessage(), failure);
        }
    }

    private TxLane connect(SocketChannel socket, LaneQueue from, LaneAddress to) throws IOException {
        // Never blocking, so that neither a stuck peer nor the caller's interrupt flag can harm it.
        socket.configureBlocking(false);
        socket.connect(UnixDomainSocketAddress.of(rendezvous.socketOf(to.card())));
        Rendezvous.requireSameUser(socket, user);
        Lane lane = rendezvous.createLane(link.address());
        int peerQueues;
        try {
            peerQueues = greet(socket, to.queue());
        } catch (IOException failure) {
            lane.leave();
            throw failure;
        }
        ByteBuffer oneByte = ByteBuffer.allocateDirect(1);
        var tx = new TxLane(from, to.card(), peerQueues, lane, () -> ring(socket, oneByte));
        // A receiver sends nothing after its welcome, so the socket becomes readable only by closing.
        watcher.watch(socket, SelectionKey.OP_READ, () -> {
            socket.close();
            from.onReceiverGone(tx);

            rendezvous.sweep();
        });
        return tx;
    }

    /** Returns the welcome, when the receiver has mapped the lane. */
    private int greet(SocketChannel socket, int queue) throws IOException {
        Gid self = link.address();
        socket.write(ByteBuffer.allocate(GREETING_BYTES)
                .putShort((short) queue)
                .putShort(PROTOCOL)
                .putLong(self.high())
                .putLong(self.low())
                .flip());
        try (Selector welcome = socket.provider().openSelector()) {
            socket.register(welcome, SelectionKey.OP_READ);
            welcome.select(WELCOME_DEADLINE_MS);
            ByteBuffer queues = ByteBuffer.allocate(1);
            int answer = socket.read(queues);
            if (answer != 1) {
                throw new IOException(
                        answer == 0 ? "no answer in " + WELCOME_DEADLINE_MS + " ms" : "it refused the connection");
            }
            return Math.clamp(queues.get(0), 0, MultiQueueLink.MAX_QUEUES);
        }
    }

    private static void ring(SocketChannel socket, ByteBuffer oneByte) {
        try {
            socket.write(oneByte.clear());
        } catch (IOException gone) {
            LOG.debug("The receiver has gone, which the watcher will report", gone);
        }
    }

    private void accept(ServerSocketChannel listener) throws IOException {
        SocketChannel socket = listener.accept();
        if (socket != null) {
            watcher.watch(socket, SelectionKey.OP_READ, new Greeter(socket));
        }
    }

    @Override
    public InterruptLine line(int index) {
        return doorbells.line(index);
    }

    @Override
    public void close() {
        try {
            Files.deleteIfExists(rendezvous.socketOf(link.address()));
        } catch (IOException failure) {
            LOG.warn("Cannot delete the socket of {}: {}", link.address(), failure.toString());
        }
        watcher.close();
        doorbells.close();
        rendezvous.sweep();
    }

    /** Reads the greeting of a card that wants to send to this one, and then hands its socket to the {@link Doorbells}. */
    private final class Greeter implements SocketWatcher.Reaction {
        private final SocketChannel socket;
        private final ByteBuffer received = ByteBuffer.allocate(GREETING_BYTES);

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
            } catch (IOException failure) {
                socket.close();
                throw failure;
            }
        }

        private void welcome() throws IOException {
            Rendezvous.requireSameUser(socket, user);
            int queue = received.flip().getChar();
            int protocol = received.getChar();
            if (protocol != PROTOCOL) {
                throw new IOException("a peer speaks shm protocol " + protocol + ", and this runtime " + PROTOCOL);
            }
            if (queue >= link.queueCount()) {
                throw new IOException("a peer asks for queue " + queue + ", and this card has " + link.queueCount());
            }
            var source = new Gid(received.getLong(), received.getLong());
            RxLane rx = link.addRxLane(source, queue, rendezvous.openLane(source));
            watcher.forget(socket);

            doorbells.add(socket, queue, rx);
            socket.write(ByteBuffer.wrap(new byte[] {(byte) link.queueCount()}));
        }
    }
}

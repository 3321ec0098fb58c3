package io.hotverbs.embedded.sockets;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import java.io.IOException;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Makes a seed's random calls on both ends of a connection, and writes down what each returns or throws. */
final class SocketPlayer {
    /** Less than either kind of socket buffers, since the two differ in how much they take before a write must wait. */
    private static final int MOST_UNREAD = 60_000;

    private static final int ROUNDS_TO_SETTLE = 4;

    private interface Call {
        Object make() throws IOException;
    }

    private final Random random;
    private final FileChannel file;
    private final Selector selector;
    private final Sockets.Pair bystander;
    private final List<End> ends;
    private final List<String> notes = new ArrayList<>();

    SocketPlayer(Sockets sockets, FileChannel file, long seed) throws IOException {
        this.random = new Random(seed);
        this.file = file;
        selector = sockets.selector();
        bystander = sockets.pair();
        Sockets.Pair pair = sockets.pair();
        ends = List.of(new End("client", pair.client()), new End("server", pair.server()));
    }

    List<String> play(int steps) throws IOException {
        for (int step = 0; step < steps; step++) {
            int side = random.nextInt(2);
            ends.get(side).step(ends.get(1 - side));
            settle();
            notes.add("  ready: " + ends.stream().map(End::readiness).toList());
        }
        return notes;
    }

    /** What was sent before a round trip on the same link has arrived after it. A few of them cover the protocol's own answers. */
    private void settle() throws IOException {
        for (int round = 0; round < ROUNDS_TO_SETTLE; round++) {
            selector.selectNow();
            bystander.client().write(ByteBuffer.allocate(1));
            bystander.server().write(ByteBuffer.wrap(Sockets.readFully(bystander.server(), 1)));
            Sockets.readFully(bystander.client(), 1);
        }
        selector.selectedKeys().clear();
        selector.selectNow();
    }

    private int drawSize(int most) {
        return random.nextInt(8) == 0 ? 0 : random.nextInt(1 + Math.min(most, 1 << random.nextInt(2, 16)));
    }

    private ByteBuffer drawBuffer(int size) {
        var bytes = new byte[size];
        random.nextBytes(bytes);
        return random.nextBoolean()
                ? ByteBuffer.wrap(bytes)
                : ByteBuffer.allocateDirect(size).put(bytes).flip();
    }

    private final class End {
        private final String name;
        private final SocketChannel channel;
        private final Socket socket;
        private SelectionKey key;
        private int unread;

        End(String name, SocketChannel channel) throws IOException {
            this.name = name;
            this.channel = channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            socket = channel.socket();
            socket.setSoTimeout(1);
            key = channel.configureBlocking(false).register(selector, OP_READ | OP_WRITE);
        }

        String readiness() {
            return !key.isValid() ? "no key" : selector.selectedKeys().contains(key) ? "" + key.readyOps() : "0";
        }

        private void note(String call, Call action) {
            Object outcome;
            try {
                outcome = action.make();
            } catch (IOException | RuntimeException failure) {
                outcome = failure.getClass().getSimpleName();
            }
            notes.add(name + " " + call + ": " + (outcome instanceof SocketChannel ? "done" : outcome));
        }

        void step(End peer) {
            int dice = random.nextInt(100);
            if (dice < 30) {
                write(peer);
            } else if (dice < 65) {
                read();
            } else if (dice < 75) {
                changeMode();
            } else if (dice < 92) {
                ask();
            } else {
                end();
            }
        }

        private void write(End peer) {
            // Linux resets a connection for what comes after both its directions were shut, which the manual lists as a
            // difference.
            boolean isRefused =
                    peer.channel.isOpen() && peer.socket.isInputShutdown() && peer.socket.isOutputShutdown();
            int size = drawSize(isRefused ? 0 : MOST_UNREAD - peer.unread);
            peer.unread += size;
            ByteBuffer[] parts = {drawBuffer(size / 3), drawBuffer(0), drawBuffer(size - size / 3)};
            switch (random.nextInt(5)) {
                case 0 -> note("gathers " + size, () -> channel.write(parts));
                case 1 ->
                    note("streams " + size, () -> {
                        socket.getOutputStream().write(Sockets.randomBytes(size));
                        return size;
                    });
                case 2 -> {
                    // In larger pieces or with none, the JDK's result depends on which system call it uses.
                    peer.unread -= isRefused ? 0 : size - Math.clamp(size, 1, 4096);
                    note("transfers", () -> isRefused ? 0 : file.transferTo(size, Math.clamp(size, 1, 4096), channel));
                }
                default -> note("writes " + size, () -> channel.write(drawBuffer(size)));
            }
        }

        private void read() {
            int size = drawSize(MOST_UNREAD);
            ByteBuffer[] parts = {drawBuffer(size / 2), drawBuffer(size - size / 2)};
            int kind = random.nextInt(12);
            if (kind == 0) {
                note(
                        "reads into a read-only buffer",
                        () -> channel.read(drawBuffer(1).asReadOnlyBuffer()));
            } else if (kind < 4 || mightBlock()) {
                var bytes = new byte[size];
                note(
                        "reads a stream " + size,
                        () -> took(socket.getInputStream().read(bytes)) + " " + Arrays.hashCode(bytes));
            } else {
                note(
                        "reads " + size,
                        () -> took(kind < 8 ? channel.read(parts) : channel.read(parts[1])) + " "
                                + parts[0].flip().hashCode() + " "
                                + parts[1].flip().hashCode());
            }
        }

        private long took(long count) {
            unread -= (int) Math.max(0, count);
            return count;
        }

        private boolean mightBlock() {
            try {
                return channel.isBlocking() && socket.getInputStream().available() == 0;
            } catch (IOException closedOrShut) {
                return false;
            }
        }

        private void changeMode() {
            int ops = random.nextInt(2) * OP_READ + random.nextInt(2) * OP_WRITE;
            switch (random.nextInt(5)) {
                case 0 -> note("blocks", () -> channel.configureBlocking(true));
                case 1 ->
                    note("cancels and blocks", () -> {
                        key.cancel();
                        return channel.configureBlocking(true);
                    });
                case 2 -> note("wants " + ops, () -> key.interestOps(ops).interestOps());
                default ->
                    note("registers " + ops, () -> {
                        key = channel.configureBlocking(false).register(selector, ops);
                        return key.interestOps();
                    });
            }
        }

        private void ask() {
            boolean flag = random.nextBoolean();
            switch (random.nextInt(9)) {
                case 0 -> note("available", () -> socket.getInputStream().available());
                case 1 -> note("connects again", () -> channel.connect(Sockets.ANY_PORT));
                case 2 -> note("finishes connecting", channel::finishConnect);
                case 3 -> note("binds", () -> channel.bind(null));
                case 4 ->
                    note(
                            "keeps alive",
                            () -> channel.setOption(StandardSocketOptions.SO_KEEPALIVE, flag)
                                    .getOption(StandardSocketOptions.SO_KEEPALIVE));
                case 5 ->
                    note("options", () -> List.of(socket.getKeepAlive(), socket.getSoLinger(), socket.getSoTimeout()));
                case 6 ->
                    note(
                            "addresses",
                            () -> channel.getLocalAddress().equals(socket.getLocalSocketAddress())
                                    && channel.getRemoteAddress().equals(socket.getRemoteSocketAddress()));
                case 7 -> note("lingers", () -> channel.setOption(StandardSocketOptions.SO_LINGER, flag ? 0 : -1));
                default ->
                    note(
                            "state",
                            () -> List.of(
                                    channel.isOpen(),
                                    channel.isConnected(),
                                    channel.isConnectionPending(),
                                    channel.isRegistered(),
                                    socket.isBound(),
                                    socket.isConnected(),
                                    socket.isClosed(),
                                    socket.isInputShutdown(),
                                    socket.isOutputShutdown(),
                                    socket.getLocalAddress(),
                                    socket.getInetAddress()));
            }
        }

        private void end() {
            switch (random.nextInt(7)) {
                case 0 -> note("shuts its input", channel::shutdownInput);
                case 1, 2 -> note("shuts its output", channel::shutdownOutput);
                case 3 ->
                    note("reads while interrupted", () -> {
                        Thread.currentThread().interrupt();
                        try {
                            return socket.isInputShutdown() ? -1 : took(channel.read(ByteBuffer.allocate(1)));
                        } finally {
                            notes.add("  is still interrupted: " + Thread.interrupted());
                        }
                    });
                default ->
                    note("closes", () -> {
                        channel.close();
                        return channel;
                    });
            }
        }
    }
}
